#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "jstat_like/sample/figure.hpp"

namespace pdstat {

/// Chooses how often to look at a process, so that several looks fall between one pause and the next.
class FollowPace {
public:
    /// `shortest` is 20 ms, or that divided by a power of two.
    explicit FollowPace(std::chrono::microseconds shortest = std::chrono::milliseconds{20})
        : shortest_{shortest} {}

    /// Says how many stops there have been since the call before.
    void update(std::chrono::steady_clock::time_point now, std::int64_t new_stops);

    /// From the shortest to 1.28 s. See Runtime::follow_period().
    [[nodiscard]] std::chrono::nanoseconds period() const;

private:
    std::chrono::microseconds shortest_;
    std::optional<std::chrono::steady_clock::time_point> last_stop_;
    Seconds usual_gap_{}, quiet_for_{};
};

}  // namespace pdstat
