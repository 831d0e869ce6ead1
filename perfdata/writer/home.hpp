#pragma once

#include <perfdata/region.hpp>

#include <sys/stat.h>

#include <cstddef>
#include <string>
#include <system_error>

#include "perfdata/writer/region_mapping.hpp"

namespace perfdata::detail {

/// A place where readers find a region: its file, or a memfd. Use one only with signals blocked.
class Home {
public:
    Home(const Home&) = delete;
    Home& operator=(const Home&) = delete;
    virtual ~Home() = default;

    /// Whether readers can still find it whole. Any waiting for the file system happens in here, with no
    /// lock on the address space held, and not in the page faults of the writes that follow.
    [[nodiscard]] virtual bool check() noexcept = 0;

    /// Hides it from new readers.
    virtual void withdraw() noexcept = 0;

    [[nodiscard]] virtual Placement placement() const noexcept = 0;
    [[nodiscard]] RegionMapping& mapping() noexcept { return mapping_; }

protected:
    /// Reserves the space of an empty file, and maps it. Throws std::system_error.
    Home(int fd, std::size_t size);

    [[nodiscard]] bool is_ours(const struct stat& file) const noexcept;
    [[nodiscard]] bool is_unchanged(const struct stat& file) const noexcept;

private:
    struct stat created_;
    RegionMapping mapping_;
};

/// The error for a system call that has just failed.
[[nodiscard]] std::system_error failure_to(const std::string& what);

}  // namespace perfdata::detail
