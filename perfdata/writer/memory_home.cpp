#include "perfdata/writer/memory_home.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <string>

#include "perfdata/os/file.hpp"
#include "perfdata/os/system_calls.hpp"
#include "perfdata/writer/own_threads.hpp"

namespace perfdata::detail {
namespace {

/// A memfd, which is written through its mapping. It is sealed against shrinking and its pages are reserved,
/// so a store cannot raise a signal.
class MemoryHome final : public Home {
public:
    MemoryHome(int fd, std::size_t size) : Home{fd, size}, fd_{fd} {
        if (::fcntl(fd, os::add_seals, os::seal_shrink | os::seal_grow) != 0) {
            throw failure_to("seal a memfd");
        }
        // Linux has this seal from 5.1.
        ::fcntl(fd, os::add_seals, os::seal_future_write);
    }

    bool begin_writing(HeldFile& /*held*/) noexcept override { return has_descriptor(); }

    bool holds(std::size_t /*at*/, std::span<const std::byte> /*expected*/) noexcept override { return true; }

    bool write(const Image& image, ByteRange range) noexcept override {
        std::atomic_thread_fence(std::memory_order_release);
        // Whole words, so that no reader sees half of a number.
        for (std::size_t at = range.at; at < range.at + range.size; at += sizeof(std::int64_t)) {
            store(at, image.number_at(at));
        }
        return true;
    }

    bool is_whole() noexcept override { return true; }

    void withdraw() noexcept override {
        if (has_descriptor()) {
            ::close(fd_);
        }
    }

    void clear(std::size_t number_at) noexcept override { store(number_at, 0); }

    [[nodiscard]] Placement placement() const noexcept override { return Placement::memory; }

private:
    /// The host may have closed the descriptor, and given its number to something else.
    [[nodiscard]] bool has_descriptor() const noexcept { return leads_to(fd_, created()); }

    void store(std::size_t at, std::int64_t number) const noexcept {
        std::atomic_ref{*reinterpret_cast<std::int64_t*>(mapping().address(at))}.store(
            number, std::memory_order_relaxed);
    }

    int fd_;
};

bool is_new_memfd(int fd) noexcept {
    struct stat file{};
    return ::fstat(fd, &file) == 0 && file.st_size == 0 && file.st_nlink == 0 &&
           (::fcntl(fd, os::get_seals) & os::seal_seals) == 0;
}

/// A host whose standard streams are closed expects its next opens to get their numbers.
int create_above_standard_streams() {
    const std::string name{format::memfd_name};
    os::Descriptor created{os::create_memfd(name.c_str())};
    const int fd = !created || created.get() > STDERR_FILENO
                       ? created.release()
                       : ::fcntl(created.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (fd < 0) {
        throw failure_to("create a memfd");
    }
    return fd;
}

}  // namespace

std::unique_ptr<Home> create_memory_home(std::size_t size, Caller caller) {
    const int fd = create_above_standard_streams();
    std::unique_ptr<Home> home;
    const auto map = [&] {
        if (!is_new_memfd(fd)) {
            throw std::runtime_error{"the host closed the new memfd"};
        }
        home = std::make_unique<MemoryHome>(fd, size);
    };
    try {
        if (caller == Caller::host) {
            map();
        } else {
            run_apart(map, fd);
        }
    } catch (...) {
        if (is_new_memfd(fd)) {
            ::close(fd);
        }
        throw;
    }
    return home;
}

}  // namespace perfdata::detail
