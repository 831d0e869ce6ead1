#include "perfdata/writer/held_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "perfdata/os/file.hpp"

namespace perfdata::detail {

std::optional<int> HeldFile::open(const char* path, const struct stat& file) noexcept {
    if (leads_to(fd_, file)) {
        return fd_;
    }
    release();
    os::Descriptor opened = os::open_at(AT_FDCWD, path, O_RDWR | O_NOFOLLOW | O_NONBLOCK);
    if (opened && opened.get() < lowest_number_) {
        if (os::Descriptor moved{::fcntl(opened.get(), F_DUPFD_CLOEXEC, lowest_number_)}) {
            opened = std::move(moved);
        }
    }
    if (!leads_to(opened.get(), file)) {
        return std::nullopt;
    }
    file_ = file;
    fd_ = opened.release();
    return fd_;
}

void HeldFile::release() noexcept {
    if (leads_to(fd_, file_)) {
        ::close(fd_);
    }
    fd_ = -1;
}

}  // namespace perfdata::detail
