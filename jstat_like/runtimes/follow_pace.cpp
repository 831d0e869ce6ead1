#include "jstat_like/runtimes/follow_pace.hpp"

#include <algorithm>

namespace pdstat {

void FollowPace::update(std::chrono::steady_clock::time_point now, std::int64_t new_stops) {
    quiet_for_ = now - last_stop_.value_or(now);
    if (new_stops > 0 || !last_stop_) {
        // It speeds up at once, and slows down step by step.
        const Seconds gap = quiet_for_ / std::max<std::int64_t>(new_stops, 1);
        usual_gap_ = std::min<Seconds>(gap, usual_gap_ * 1.5 + std::chrono::milliseconds{20});
        last_stop_ = now;
        quiet_for_ = {};
    }
}

std::chrono::nanoseconds FollowPace::period() const {
    constexpr int looks_between_stops = 8;
    constexpr std::chrono::milliseconds longest{1280};
    std::chrono::microseconds period = shortest_;
    while (period < longest && 2 * period * looks_between_stops <= std::max(usual_gap_, quiet_for_)) {
        period *= 2;
    }
    return period;
}

}  // namespace pdstat
