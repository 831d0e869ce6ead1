// Whether the live set keeps growing.
#pragma once

#include <cstdint>
#include <optional>

#include "jstat_like/analysis/observation.hpp"

namespace pdstat {

struct Growth {
    Figure<Bytes> first{}, last{};
    /// In bytes a second.
    double rate = 0;
    /// Until the heap is exhausted, if it goes on.
    Seconds least_time_left{}, most_time_left{};
};

struct LiveTrend {
    enum class Kind : std::uint8_t {
        unseen,   ///< The whole heap was collected too seldom.
        level,    ///< It does not keep growing.
        unclear,  ///< It grew, but perhaps only as that of a process that is filling its caches.
        leaking,
    };
    Kind kind = Kind::unseen;
    /// Meaningful only while it is leaking.
    Growth growth{};
};

/// `room` is the most that the heap can hold.
[[nodiscard]] LiveTrend live_trend(const Observation& observation, Bytes room);

}  // namespace pdstat
