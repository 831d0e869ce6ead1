#pragma once

#include <sys/stat.h>

#include <optional>

namespace perfdata::detail {

[[nodiscard]] inline bool is_same_file(const struct stat& one, const struct stat& other) noexcept {
    return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

/// Whether `fd` is open, and is a descriptor of `file`.
[[nodiscard]] inline bool leads_to(int fd, const struct stat& file) noexcept {
    struct stat found{};
    return fd >= 0 && ::fstat(fd, &found) == 0 && is_same_file(found, file);
}

/// A descriptor for the region's file. It is checked before each use and before it is closed, in case the
/// host has closed it and given its number to something else.
class HeldFile {
public:
    /// The descriptor is moved to `lowest_number` or above, if the limit on descriptors allows.
    explicit HeldFile(int lowest_number = 0) noexcept : lowest_number_{lowest_number} {}
    HeldFile(const HeldFile&) = delete;
    HeldFile& operator=(const HeldFile&) = delete;
    ~HeldFile() { release(); }

    /// A descriptor for reading and writing `file`, opened by `path` unless it is held already. Nothing if
    /// the path leads elsewhere.
    [[nodiscard]] std::optional<int> open(const char* path, const struct stat& file) noexcept;

    void release() noexcept;

private:
    int lowest_number_;
    int fd_ = -1;
    struct stat file_{};
};

}  // namespace perfdata::detail
