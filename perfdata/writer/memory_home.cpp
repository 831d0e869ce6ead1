#include "perfdata/writer/memory_home.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <string>

#include "perfdata/os/file.hpp"

namespace perfdata::detail {
namespace {

class MemoryHome final : public Home {
public:
    MemoryHome(int fd, std::size_t size) : Home{fd, size}, fd_{fd} {
        ::fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW);
        ::fcntl(fd, F_ADD_SEALS, F_SEAL_FUTURE_WRITE);
    }

    /// The host may have closed the descriptor, and given its number to something else.
    bool check() noexcept override {
        struct stat file{};
        return ::fstat(fd_, &file) == 0 && is_ours(file);
    }

    void withdraw() noexcept override {
        if (check()) {
            ::close(fd_);
        }
    }

    [[nodiscard]] Placement placement() const noexcept override { return Placement::memory; }

private:
    int fd_;
};

bool is_new_memfd(int fd) noexcept {
    struct stat file{};
    return ::fstat(fd, &file) == 0 && file.st_size == 0 && file.st_nlink == 0 &&
           (::fcntl(fd, F_GET_SEALS) & F_SEAL_SEAL) == 0;
}

/// A host whose standard streams are closed expects its next opens to get their numbers.
int create_above_standard_streams() {
    const std::string name{format::memfd_name};
    os::Descriptor created{::memfd_create(name.c_str(), MFD_CLOEXEC | MFD_ALLOW_SEALING)};
    const int fd = !created || created.get() > STDERR_FILENO
                       ? created.release()
                       : ::fcntl(created.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (fd < 0) {
        throw failure_to("create a memfd");
    }
    return fd;
}

}  // namespace

std::unique_ptr<Home> create_memory_home(std::size_t size, Descriptors descriptors) {
    const int fd = create_above_standard_streams();
    std::unique_ptr<Home> home;
    const auto map = [&] {
        if (!is_new_memfd(fd)) {
            throw std::runtime_error{"the host closed the new memfd"};
        }
        home = std::make_unique<MemoryHome>(fd, size);
    };
    try {
        run_with(descriptors, map, fd);
    } catch (...) {
        if (is_new_memfd(fd)) {
            ::close(fd);
        }
        throw;
    }
    return home;
}

}  // namespace perfdata::detail
