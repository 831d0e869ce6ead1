// The files that a process has mapped, from `/proc/PID/maps`.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "perfdata/os/file.hpp"

namespace perfdata::proc {

/// One mapping of a file.
struct Mapping {
    std::uint64_t start = 0, end = 0;
    std::uint64_t file_offset = 0;
    dev_t device = 0;
    ino_t inode = 0;
    std::string_view path;  ///< Valid until the next search.
    bool deleted = false;
};

/// Which mappings of files a search stops at.
enum class MappingKind : std::uint8_t { any, shared_writable, executable };

/// Searches a process's mappings. Any call may block for as long as its memory map is locked.
class Maps {
public:
    /// Linux 6.11 answers queries, and skips other mappings far faster than it prints them.
    enum class Route : std::uint8_t { query_if_possible, text };

    explicit Maps(pid_t pid, Route route = Route::query_if_possible) noexcept;

    /// The `errno` value with which opening failed, or zero.
    [[nodiscard]] int error() const noexcept { return error_; }

    /// The lowest mapping of that kind that ends above `address`. Cheapest with rising addresses.
    [[nodiscard]] std::optional<Mapping> next(MappingKind kind, std::uint64_t address);

    /// After a search: whether there were no mappings at all, as when the main thread has ended.
    [[nodiscard]] bool empty() const noexcept { return empty_; }

private:
    std::optional<Mapping> query(MappingKind kind, std::uint64_t address);
    std::optional<Mapping> scan(MappingKind kind, std::uint64_t address);
    std::optional<std::string_view> next_line();

    os::Descriptor file_;
    int error_;
    Route route_;
    bool empty_ = true;
    std::string buffer_;
    std::string_view unread_;       // of the text in the buffer
    std::uint64_t scanned_to_ = 0;  // the end of the last mapping taken from the text
};

}  // namespace perfdata::proc
