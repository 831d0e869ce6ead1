#include "perfdata/os/file.hpp"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

namespace perfdata::os {

Descriptor::~Descriptor() {
    if (fd_ >= 0) {
        const int saved = errno;
        ::close(fd_);
        errno = saved;
    }
}

Descriptor open_at(int directory, const char* path, int flags, mode_t mode) noexcept {
    // NOLINTNEXTLINE(clang-analyzer-unix.StdCLibraryFunctions): a directory that failed to open gives EBADF
    return Descriptor{::openat(directory, path, flags | O_CLOEXEC, mode)};
}

std::optional<std::string_view> read_start(int fd, std::span<char> buffer) noexcept {
    const ssize_t length = ::pread(fd, buffer.data(), buffer.size(), 0);
    if (length < 0) {
        return std::nullopt;
    }
    return std::string_view{buffer.data(), static_cast<std::size_t>(length)};
}

std::optional<std::string_view> read_start(int directory, const char* path, std::span<char> buffer) noexcept {
    const Descriptor file = open_at(directory, path, O_RDONLY);
    return file ? read_start(file.get(), buffer) : std::nullopt;
}

const char* DirectoryNames::next() noexcept {
    for (;;) {
        if (position_ == filled_) {
            const ssize_t length = ::syscall(SYS_getdents64, directory_, buffer_.data(), buffer_.size());
            if (length <= 0) {
                return nullptr;
            }
            position_ = 0;
            filled_ = static_cast<std::size_t>(length);
        }
        const auto* entry = reinterpret_cast<const dirent64*>(&buffer_[position_]);
        position_ += entry->d_reclen;
        const std::string_view name = entry->d_name;
        if (name != "." && name != "..") {
            inode_ = entry->d_ino;
            return entry->d_name;
        }
    }
}

}  // namespace perfdata::os
