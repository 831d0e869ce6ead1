// A counter is the sum of 64 cells. The cells of all counters with the same number form a lane. Each thread
// takes a lane for itself, so it adds without an atomic operation. When the thread exits, its cells keep
// their values and the next thread may take the lane. Threads that find none free share lane 0.
#pragma once

#include <cstddef>
#include <cstdint>

namespace perfdata::detail::lanes {

inline constexpr std::size_t count = 64;

/// The counters of one block. A lane is one cache line short of a page, so that the cells of a counter do
/// not all fall into one cache set.
inline constexpr std::size_t counters_per_block = 504;
inline constexpr std::size_t cells_per_block = count * counters_per_block;

/// Call before the first counter is made.
void prepare();

/// How many lanes have ever been taken. The cells of the others are zero.
[[nodiscard]] std::size_t used() noexcept;

/// The total of the counter whose first cell is `cells`.
[[nodiscard]] inline std::int64_t sum(const std::int64_t* cells, std::size_t used_lanes = used()) noexcept {
    std::uint64_t total = 0;
    for (std::size_t lane = 0; lane < used_lanes; ++lane) {
        total +=
            static_cast<std::uint64_t>(__atomic_load_n(&cells[lane * counters_per_block], __ATOMIC_RELAXED));
    }
    return static_cast<std::int64_t>(total);
}

}  // namespace perfdata::detail::lanes
