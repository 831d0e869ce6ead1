#include "perfdata/writer/region_mapping.hpp"

#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <system_error>

namespace perfdata::detail {
namespace {

namespace ipc = boost::interprocess;

struct OpenFile {
    int fd;
    [[nodiscard]] ipc::mapping_handle_t get_mapping_handle() const noexcept { return {fd, false}; }
};

ipc::mapped_region map(int fd, std::size_t size) {
    try {
        return {OpenFile{fd}, ipc::read_write, 0, size};
    } catch (const ipc::interprocess_exception& error) {
        throw std::system_error{error.get_native_error(), std::generic_category(), "cannot map it"};
    }
}

}  // namespace

RegionMapping::RegionMapping(int fd, std::size_t size) : region_{map(fd, size)} {
    // An inherited mapping would also keep the file's lock after we have gone.
    ::madvise(region_.get_address(), size, MADV_DONTFORK);
}

std::byte* RegionMapping::address(std::size_t at) const noexcept {
    return static_cast<std::byte*>(region_.get_address()) + at;
}

bool RegionMapping::was_refused(ssize_t copied) noexcept {
    kernel_copies_ = copied >= 0 || errno == EFAULT || errno == ENOMEM;
    return !kernel_copies_;
}

bool RegionMapping::write(const Image& image, std::span<const ByteRange> ranges) noexcept {
    std::atomic_thread_fence(std::memory_order_release);
    constexpr std::size_t batch_size = 64;
    while (kernel_copies_ && !ranges.empty()) {
        const auto batch = ranges.first(std::min(ranges.size(), batch_size));
        std::array<iovec, batch_size> from;
        std::array<iovec, batch_size> to;
        std::size_t count = 0;
        std::size_t bytes = 0;
        for (const auto [at, size] : batch) {
            from[count] = {const_cast<std::byte*>(&image.bytes()[at]), size};
            to[count++] = {address(at), size};
            bytes += size;
        }
        // By thread id, because the main thread may have exited.
        const ssize_t copied = ::process_vm_writev(::gettid(), from.data(), count, to.data(), count, 0);
        if (std::cmp_equal(copied, bytes)) {
            ranges = ranges.subspan(count);
        } else if (!was_refused(copied)) {
            return false;
        }
    }
    store_directly(image, ranges);
    return true;
}

void RegionMapping::store_directly(const Image& image, std::span<const ByteRange> ranges) noexcept {
    for (const auto [first, size] : ranges) {
        // Whole words, so that no reader sees half of a number.
        for (std::size_t at = first; at < first + size; at += sizeof(std::int64_t)) {
            const std::atomic_ref word{*reinterpret_cast<std::int64_t*>(address(at))};
            word.store(image.number_at(at), std::memory_order_relaxed);
        }
    }
}

bool RegionMapping::matches(const Image& image) noexcept {
    struct Headers {
        std::array<std::byte, sizeof(format::Prologue)> first;
        std::array<std::byte, sizeof(format::EntryHeader)> last;
    } found{};
    const std::size_t last_at = image.last_entry_at();
    if (kernel_copies_) {
        const iovec to{&found, sizeof found};
        const std::array from{iovec{address(0), found.first.size()},
                              iovec{address(last_at), found.last.size()}};
        const ssize_t copied = ::process_vm_readv(::gettid(), &to, 1, from.data(), from.size(), 0);
        // Where reading is refused but writing is not, the file's size has to do.
        if (copied < 0 && errno != EFAULT) {
            return true;
        }
    } else {
        std::memcpy(found.first.data(), address(0), found.first.size());
        std::memcpy(found.last.data(), address(last_at), found.last.size());
    }
    return std::ranges::equal(found.first, image.bytes().first(found.first.size())) &&
           std::ranges::equal(found.last, image.bytes().subspan(last_at, found.last.size()));
}

void RegionMapping::try_to_clear(std::size_t number_at) noexcept {
    if (kernel_copies_) {
        std::int64_t zero = 0;
        const iovec from{&zero, sizeof zero};
        const iovec to{address(number_at), sizeof zero};
        ::process_vm_writev(::gettid(), &from, 1, &to, 1, 0);
    }
}

}  // namespace perfdata::detail
