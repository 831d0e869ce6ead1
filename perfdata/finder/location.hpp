// Where a process's region is, in a form that can be opened again without a search.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "perfdata/os/file.hpp"
#include "perfdata/os/safe_open.hpp"

namespace perfdata::finder {

/// `hsperfdata_USER/NAME` if the path ends like that, or else empty.
[[nodiscard]] std::string_view region_file(std::string_view path);

/// A time since 1970 that is no earlier than the one at which the file was last marked as written.
[[nodiscard]] std::chrono::nanoseconds last_written(const struct stat& file) noexcept;

/// A range of a process's addresses.
struct Extent {
    std::uint64_t start = 0;
    std::uint64_t bytes = 0;

    bool operator==(const Extent&) const = default;
};

struct Location {
    std::string path;  ///< Trusted only while it leads to this device and inode.
    dev_t device = 0;
    ino_t inode = 0;
    std::optional<Extent> memory;  ///< Set if the path is a `/proc/PID/mem`.

    bool operator==(const Location&) const = default;
};

/// A location, and perhaps an open descriptor for it.
struct Access {
    Location location;
    os::Descriptor file;
    std::uint64_t bytes = 0;  ///< The region's size when it was opened.

    /// Opens `pinned`, which `path` led to. Nothing on failure, with `errno` set.
    [[nodiscard]] static std::optional<Access> open(const os::Pinned& pinned, std::string path);

    /// Narrows a `/proc/PID/mem` to the region.
    void select(const Extent& memory) noexcept;

    /// Opens the location unless it is open. False if the region is no longer there.
    [[nodiscard]] bool reopen() noexcept;
};

}  // namespace perfdata::finder
