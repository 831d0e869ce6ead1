#pragma once

#include <algorithm>
#include <chrono>

#include "jstat_like/runtimes/counters.hpp"
#include "jstat_like/runtimes/runtime.hpp"

namespace pdstat::published {

/// The time of day of a moment that is `since_opening` after the region opened.
[[nodiscard]] inline Figure<WallTime> wall_time_of(Seconds since_opening, const Counters& counters,
                                                   const Look& look) {
    namespace names = perfdata::names;
    // The region's clock is as old as its last tick, and an idle writer's ticks are almost a second apart.
    const Seconds most_lag = counters.time(names::period).value_or(Seconds{}) + std::chrono::seconds{1};
    const Seconds age = counters.time(names::uptime).value_or(since_opening);
    const auto opened = counters.wall_time(names::start_time);
    const Seconds lag = opened ? Seconds{look.wall_time - *opened} - age : Seconds::max();
    // A larger lag means that the wall clock has been set since the region opened.
    const bool clocks_agree = std::chrono::abs(lag) < most_lag;
    constexpr Seconds longest_ago = std::chrono::years{50};
    const Seconds ago =
        std::clamp(age - since_opening + (clocks_agree ? lag : Seconds{}), Seconds{}, longest_ago);
    return {look.wall_time - std::chrono::duration_cast<WallTime::duration>(ago),
            clocks_agree ? Bound::exact : Bound::estimate};
}

}  // namespace pdstat::published
