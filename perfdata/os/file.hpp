// Descriptors, small files and directories. Nothing here allocates or throws, so GC hooks may use it.
#pragma once

#include <dirent.h>
#include <sys/types.h>

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

namespace perfdata::os {

/// Owns a file descriptor, or none. Closing it leaves `errno` alone.
class Descriptor {
public:
    Descriptor() noexcept = default;
    explicit Descriptor(int fd) noexcept : fd_{fd} {}
    Descriptor(Descriptor&& other) noexcept : fd_{other.release()} {}
    Descriptor& operator=(Descriptor other) noexcept {
        std::swap(fd_, other.fd_);
        return *this;
    }
    ~Descriptor();

    [[nodiscard]] int get() const noexcept { return fd_; }
    [[nodiscard]] int release() noexcept { return std::exchange(fd_, -1); }
    explicit operator bool() const noexcept { return fd_ >= 0; }

private:
    int fd_ = -1;
};

/// `openat`, close-on-exec. Empty on failure, with `errno` set.
[[nodiscard]] Descriptor open_at(int directory, const char* path, int flags, mode_t mode = 0) noexcept;

/// The start of an open file, from one read into `buffer`. Nothing on failure, with `errno` set.
[[nodiscard]] std::optional<std::string_view> read_start(int fd, std::span<char> buffer) noexcept;

/// Opens `path` for read_start().
[[nodiscard]] std::optional<std::string_view> read_start(int directory, const char* path,
                                                         std::span<char> buffer) noexcept;

/// The names in an open directory, from its current position, without `.` and `..`.
class DirectoryNames {
public:
    explicit DirectoryNames(int directory) noexcept : directory_{directory} {}

    /// The next name, which is NUL-terminated and valid until the next call; null at the end.
    [[nodiscard]] const char* next() noexcept;

    /// The inode number of the name that next() gave last.
    [[nodiscard]] ino64_t inode() const noexcept { return inode_; }

private:
    int directory_;
    ino64_t inode_ = 0;
    std::size_t position_ = 0;
    std::size_t filled_ = 0;
    alignas(dirent64) std::array<char, 4096> buffer_{};
};

}  // namespace perfdata::os
