// How close a process is to the most that it could do where it runs now.
#pragma once

#include <optional>

#include "jstat_like/sample/figure.hpp"

namespace pdstat {

/// One interval of a process. Each time is divided by the interval's length, so that CPU time is in cores.
struct Load {
    double cpus = 1;   ///< On how many CPUs it may run at once.
    double limit = 1;  ///< The same, or its quota if that is less.
    double used = 0;
    double used_in_stops = 0;
    Figure<double> stopped{};
    /// For how long its threads were ready to run but had no CPU.
    MaybeFigure<double> waited{};
    /// What all processes used of its CPUs.
    std::optional<double> cpus_busy{};
    /// The share of the time in periods in which its quota ran out.
    double quota_exhausted = 0;
    /// The share of the time for which allocation waited for the collector.
    double allocation_stalled = 0;
    bool has_hidden_delays = false;
    /// The part of `stopped` that went into waiting for its threads to stop.
    double reaching_stops = 0;
    /// Whether one and the same thread does all the work of its stops.
    bool stops_on_one_thread = false;
};

/// The share of the limit that the process waited for while others had it. Unknown if it waited, and nothing
/// says whether for others.
[[nodiscard]] MaybeFigure<double> starvation(const Load& load);

/// The share of its peak throughput that it has reached, whatever sets that peak. At most 1.
[[nodiscard]] Figure<double> saturation(const Load& load);

}  // namespace pdstat
