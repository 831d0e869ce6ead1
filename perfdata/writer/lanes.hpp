// A counter is one cell in each of 64 lanes. A thread owns a lane until it exits, so it adds without an
// atomic operation; the lane then passes on with its sums. Lane 0 is shared by the threads that have none.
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

/// The total of the counter whose first cell is `cells`.
[[nodiscard]] std::int64_t sum(const std::int64_t* cells) noexcept;

}  // namespace perfdata::detail::lanes
