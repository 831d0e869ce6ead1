#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <new>
#include <span>
#include <type_traits>

namespace perfdata::os {

/// An array of zeros that takes memory only for the pages that are written. Throws std::bad_alloc.
template <typename Element>
    requires std::is_trivially_copyable_v<Element>
class ZeroedArray {
public:
    explicit ZeroedArray(std::size_t size) : elements_{allocate(size), size} {}
    ZeroedArray(const ZeroedArray&) = delete;
    ZeroedArray& operator=(const ZeroedArray&) = delete;
    ~ZeroedArray() { ::munmap(elements_.data(), elements_.size_bytes()); }

    [[nodiscard]] std::span<Element> span() const noexcept { return elements_; }

    /// Makes every element zero again.
    void clear() const noexcept {
        // The kernel refuses to drop pages that the host has locked in memory.
        if (::madvise(elements_.data(), elements_.size_bytes(), MADV_DONTNEED) != 0) {
            std::ranges::fill(elements_, Element{});
        }
    }

private:
    static Element* allocate(std::size_t size) {
        void* pages = ::mmap(nullptr, size * sizeof(Element), PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (pages == MAP_FAILED) {
            throw std::bad_alloc{};
        }
        return static_cast<Element*>(pages);
    }

    std::span<Element> elements_;
};

}  // namespace perfdata::os
