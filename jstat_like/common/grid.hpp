#pragma once

#include <chrono>

namespace pdstat {

/// The moments at whole multiples of an interval after a first one. Sampling on them does not drift.
struct Grid {
    std::chrono::steady_clock::time_point first;
    std::chrono::nanoseconds interval;

    /// The next of them after `now`, so that those that were missed are skipped. `now` if the interval is 0.
    [[nodiscard]] std::chrono::steady_clock::time_point after(
        std::chrono::steady_clock::time_point now) const {
        return interval.count() > 0 ? now + interval - (now - first) % interval : now;
    }
};

}  // namespace pdstat
