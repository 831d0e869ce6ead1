// What happened between two samples.
#pragma once

#include <optional>

#include "jstat_like/sample/sample.hpp"

namespace pdstat {

/// Shares are from 0 to 1.
struct Rates {
    /// The time that they cover.
    std::optional<Seconds> elapsed{};
    /// Whether that is the process's whole life, for want of an earlier sample.
    bool since_start = false;

    std::optional<double> cores{};     ///< CPU time used, in cores.
    MaybeFigure<double> cpu{};         ///< The same, as a share of the limit.
    MaybeFigure<double> gc_cpu{};      ///< GC's share of the process's CPU time.
    MaybeFigure<double> paused{};      ///< The share of the time in the collector's pauses.
    MaybeFigure<double> stopped{};     ///< The share of the time in stops of any kind.
    MaybeFigure<double> starved{};     ///< The share of the limit that it waited for while others had it.
    MaybeFigure<double> saturation{};  ///< The share of its peak throughput that it reached.
    /// The share of the time for which allocation waited for a concurrent collector.
    MaybeFigure<double> allocation_stalled{};
    /// The share of the time in periods in which its cgroup's quota ran out.
    MaybeFigure<double> throttled{};
    /// An estimate of the CPU time that it used inside stops.
    std::optional<Seconds> cpu_in_stops{};

    MaybeFigure<double> allocated_per_second{};  ///< In bytes.
    MaybeFigure<double> promoted_per_second{};   ///< In bytes.

    /// Whether it used so little CPU that GC's share of that means nothing.
    [[nodiscard]] bool is_idle() const;
};

/// The rates from `before` to `now`, which must have the same key. Without `before`, those of the process's
/// whole life.
[[nodiscard]] Rates rates_between(const Sample* before, const Sample& now);

/// The parts of a sample that rates are made of.
struct RateTotals {
    std::optional<Seconds> uptime{};
    std::optional<Seconds> process_cpu{};
    MaybeFigure<Seconds> gc_cpu{};
    std::optional<Seconds> pause_workers{};
    Scheduling scheduling{};
    Stops stops{};
    std::optional<Allocation> allocated{};
    MaybeFigure<Bytes> promoted{};
};

/// Gives each of one process's successive samples its rates since the one before.
class RateMeter {
public:
    /// A sample with another key starts afresh. The first after a stall reaches back to the last before it.
    /// The first after a gap has none.
    [[nodiscard]] Rates next(const Sample& sample);

private:
    struct Earlier {
        ProcessKey key;
        bool stalled = false;
        RateTotals totals;
    };

    std::optional<Earlier> before_;
};

}  // namespace pdstat
