#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include "jstat_like/sample/sample.hpp"

namespace pdstat {

/// Keeps the pauses that have ended until a sample takes them, in bounded memory: past a few thousand, each
/// is merged into the latest of its kind.
class PauseQueue {
public:
    void add(Pause pause);

    /// Oldest first.
    [[nodiscard]] std::vector<Pause> take();

private:
    std::vector<Pause> pauses_;
};

/// How often to look for pauses: several times between two, so faster while they are frequent.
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
