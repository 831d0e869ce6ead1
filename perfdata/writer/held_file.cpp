#include "perfdata/writer/held_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "perfdata/os/file.hpp"

namespace perfdata::detail {

std::optional<int> HeldFile::open(const char* path, const struct stat& file) noexcept {
    if (leads_to(file)) {
        return fd_;
    }
    release();
    os::Descriptor opened = os::open_at(AT_FDCWD, path, O_RDWR | O_NOFOLLOW | O_NONBLOCK);
    if (opened && opened.get() < lowest_number_) {
        if (os::Descriptor moved{::fcntl(opened.get(), F_DUPFD_CLOEXEC, lowest_number_)}) {
            opened = std::move(moved);
        }
    }
    fd_ = opened.get();
    if (!leads_to(file)) {
        fd_ = -1;
        return std::nullopt;
    }
    file_ = file;
    return opened.release();
}

void HeldFile::release() noexcept {
    if (leads_to(file_)) {
        ::close(fd_);
    }
    fd_ = -1;
}

bool HeldFile::leads_to(const struct stat& file) const noexcept {
    struct stat found{};
    return fd_ >= 0 && ::fstat(fd_, &found) == 0 && is_same_file(found, file);
}

}  // namespace perfdata::detail
