#include "perfdata/writer/home.hpp"

#include <fcntl.h>

#include <cerrno>
#include <csignal>

namespace perfdata::detail {
namespace {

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

void discard_file_size_signal() noexcept {
    sigset_t signals;
    ::sigemptyset(&signals);
    ::sigaddset(&signals, SIGXFSZ);
    const timespec no_wait{};
    ::sigtimedwait(&signals, nullptr, &no_wait);
}

}  // namespace perfdata::detail
