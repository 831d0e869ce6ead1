#pragma once

#include <boost/interprocess/mapped_region.hpp>

#include <cstddef>
#include <span>

#include "perfdata/writer/image.hpp"

namespace perfdata::detail {

/// A shared mapping that outlives its descriptor, and that the child of a fork does not inherit.
/// The kernel does the copying, so a file that has shrunk gives a failure where a store would give SIGBUS.
/// Where the kernel refuses that call, this stores directly.
class RegionMapping {
public:
    /// Throws std::system_error.
    RegionMapping(int fd, std::size_t size);

    /// Copies these ranges of `image` to the same places, after all earlier writes. False if pages are gone.
    [[nodiscard]] bool write(const Image& image, std::span<const ByteRange> ranges) noexcept;
    [[nodiscard]] bool write(const Image& image, ByteRange range) noexcept {
        return write(image, {&range, 1});
    }

    /// Whether the first and the last header are still those of `image`. Any truncation loses one of them.
    [[nodiscard]] bool matches(const Image& image) noexcept;

    /// Zeroes one number, unless that could raise SIGBUS.
    void try_to_clear(std::size_t number_at) noexcept;

private:
    [[nodiscard]] std::byte* address(std::size_t at) const noexcept;
    /// Whether a copy failed because the kernel refuses such calls, which is then remembered.
    [[nodiscard]] bool was_refused(ssize_t copied) noexcept;
    void store_directly(const Image& image, std::span<const ByteRange> ranges) noexcept;

    boost::interprocess::mapped_region region_;
    bool kernel_copies_ = true;
};

}  // namespace perfdata::detail
