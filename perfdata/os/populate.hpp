#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <memory>
#include <vector>

namespace perfdata::os {

/// Reserves room for `size` elements that the caller is about to write. If that takes many new pages, the
/// kernel is asked for them all at once, which costs about half as much as a fault for each.
template <typename Element>
void reserve_and_populate(std::vector<Element>& elements, std::size_t size) {
    constexpr int populate_write = 23;  // MADV_POPULATE_WRITE; before Linux 5.14 it fails, which does no harm
    constexpr std::size_t fewest_bytes = std::size_t{256} << 10;
    if (size <= elements.capacity()) {
        return;
    }
    elements.reserve(size);
    if (std::size_t bytes = size * sizeof(Element); bytes >= fewest_bytes) {
        const auto page = static_cast<std::size_t>(::getpagesize());
        void* start = elements.data();
        std::align(page, 1, start, bytes);
        ::madvise(start, bytes, populate_write);
    }
}

}  // namespace perfdata::os
