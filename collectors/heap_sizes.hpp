#pragma once

#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "perfdata/writer/atomic_record.hpp"

namespace perfdata::detail {

/// How many names of spaces a monitor can have.
inline constexpr std::size_t max_space_names = 64;

/// A size that stays positive in a sum of many, even if SIZE_MAX stands for "no limit".
[[nodiscard]] constexpr std::int64_t summable(std::size_t bytes) noexcept {
    return static_cast<std::int64_t>(std::min<std::uint64_t>(bytes, std::uint64_t{1} << 52));
}

/// One space of one heap.
struct SpaceState {
    struct Size {
        std::int64_t used;
        std::int64_t capacity;
        std::int64_t is_reported;  // 0 or 1
    };

    SpaceState(std::atomic<pthread_t>& of_heap, bool of_objects)
        : last_updater{of_heap}, holds_objects{of_objects} {}

    std::atomic<pthread_t>& last_updater;
    const bool holds_objects;  // false for a space of class metadata, which is no part of the heap's use
    std::atomic<bool> is_declared{false};
    AtomicRecord<Size> size;
};

/// The sizes of one heap. Only declare() allocates.
class HeapSizes {
public:
    /// `number` is the position of the space's name in Spaces. Null if this heap has that space already.
    /// The caller holds the writer's lock.
    [[nodiscard]] SpaceState* declare(std::size_t number, bool holds_objects);

    /// Null if this heap has no such space.
    [[nodiscard]] const SpaceState* find(std::size_t number) const noexcept;

    /// Drops its spaces and its maximum. What it has allocated stays in the total.
    void clear() noexcept;

    void forget_updates() noexcept { last_updater_.store({}, std::memory_order_relaxed); }

    /// The heap's use, if all its spaces are reported, and the calling thread made the latest report since
    /// forget_updates(). Another thread may have reported before a pause had stopped it.
    [[nodiscard]] std::optional<std::int64_t> updated_use() const noexcept;

    std::atomic<std::int64_t> max{0};  // zero if unknown
    std::atomic<std::int64_t> allocated{0};
    std::atomic<bool> counts_allocation{false};

private:
    std::atomic<pthread_t> last_updater_{};
    std::array<std::unique_ptr<SpaceState>, max_space_names> owned_;
    // The same pointers, for threads without the lock.
    std::array<std::atomic<SpaceState*>, max_space_names> spaces_{};
};

}  // namespace perfdata::detail
