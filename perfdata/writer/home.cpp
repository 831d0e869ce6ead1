#include "perfdata/writer/home.hpp"

#include <fcntl.h>

#include <cerrno>
#include <csignal>

namespace perfdata::detail {
namespace {

/// The kernel queues the signal even while it is blocked, and the host must not get it later.
void discard_file_size_signal() noexcept {
    sigset_t signals;
    ::sigemptyset(&signals);
    ::sigaddset(&signals, SIGXFSZ);
    const timespec no_wait{};
    ::sigtimedwait(&signals, nullptr, &no_wait);
}

/// Allocates every block, so that a full disk is an error now and not a fault later.
struct stat reserve(int fd, std::size_t size) {
    const int error = ::posix_fallocate(fd, 0, static_cast<off_t>(size));
    if (error != 0) {
        if (error == EFBIG) {
            discard_file_size_signal();
        }
        throw std::system_error{error, std::generic_category(),
                                error == EFBIG ? "the region is over the file size limit (ulimit -f)"
                                               : "cannot reserve its space"};
    }
    struct stat file{};
    if (::fstat(fd, &file) != 0) {
        throw failure_to("examine it");
    }
    return file;
}

}  // namespace

std::system_error failure_to(const std::string& what) {
    const int error = errno;
    return {error, std::generic_category(), "cannot " + what};
}

Home::Home(int fd, std::size_t size) : created_{reserve(fd, size)}, mapping_{fd, size} {}

bool Home::is_ours(const struct stat& file) const noexcept {
    return file.st_dev == created_.st_dev && file.st_ino == created_.st_ino;
}

bool Home::is_unchanged(const struct stat& file) const noexcept {
    // The JDK refuses a file with a second link.
    return is_ours(file) && file.st_size == created_.st_size && file.st_nlink == created_.st_nlink &&
           file.st_uid == created_.st_uid;
}

}  // namespace perfdata::detail
