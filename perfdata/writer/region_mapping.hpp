#pragma once

#include <boost/interprocess/mapped_region.hpp>

#include <cstddef>

namespace perfdata::detail {

/// A shared, writable mapping of a region, by which readers find it. It outlives its descriptor and keeps
/// that descriptor's lock. The child of a fork does not inherit it.
class RegionMapping {
public:
    /// Throws std::system_error.
    RegionMapping(int fd, std::size_t size);

    /// Touching this raises SIGBUS if the file has shrunk.
    [[nodiscard]] std::byte* address(std::size_t at) const noexcept {
        return static_cast<std::byte*>(region_.get_address()) + at;
    }

private:
    boost::interprocess::mapped_region region_;
};

}  // namespace perfdata::detail
