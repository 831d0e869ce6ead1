#pragma once

#include <array>
#include <chrono>
#include <cstdint>

namespace perfdata {

/// The upper bounds of the pause histogram: 100 µs to 10 s.
inline constexpr auto pause_bucket_bounds = [] {
    using std::chrono::microseconds;
    std::array<microseconds, 16> bounds{microseconds{100}, microseconds{250}, microseconds{500}};
    for (std::size_t bucket = 3; bucket < bounds.size(); ++bucket) {
        bounds.at(bucket) = bounds.at(bucket - 3) * 10;
    }
    return bounds;
}();

/// All stop-the-world pauses since the start, at one moment. Pauses that overlap count as one.
struct PauseStatistics {
    std::chrono::nanoseconds total;  ///< The pause in progress included.
    bool in_progress;
    std::int64_t count;                 ///< Of finished pauses, like all that follows.
    std::chrono::nanoseconds finished;  ///< Their total.
    std::chrono::nanoseconds longest;
    /// How many were no longer than each of pause_bucket_bounds.
    std::array<std::int64_t, pause_bucket_bounds.size()> at_most;
};

}  // namespace perfdata
