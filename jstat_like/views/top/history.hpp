// What a process's figures have been.
#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "jstat_like/analysis/longest_pause.hpp"
#include "jstat_like/analysis/rates.hpp"
#include "jstat_like/sample/sample.hpp"

namespace pdstat::top {

/// What is in use now, or failing that what was when the latest collection ended.
[[nodiscard]] inline MaybeFigure<Bytes> latest_use(const MemoryUse& use) {
    return use.used ? use.used : use.used_after_gc;
}

/// The latest 120 samples of one figure. NaN stands for unknown.
class Series {
public:
    void add(std::optional<double> sample);

    /// Up to `count` samples, oldest first.
    [[nodiscard]] std::span<const float> latest(std::size_t count) const;
    /// The newest sample.
    [[nodiscard]] std::optional<double> last() const;
    /// The largest of the latest `count`, or zero.
    [[nodiscard]] double peak(std::size_t count) const;

private:
    std::vector<float> samples_;
};

/// Some threads' CPU time, and the cores that they used in each interval.
struct CpuHistory {
    MaybeFigure<Seconds> total;
    Series cores;

    void add(const MaybeFigure<Seconds>& new_total, std::optional<Seconds> elapsed);
    [[nodiscard]] MaybeFigure<double> latest_cores() const {
        return figure_of(cores.last(), total ? total->bound : Bound::exact);
    }
};

/// A process's latest stops, the collector's or not.
class RecentPauses {
public:
    void add(const Sample& sample);

    /// A few, newest first.
    [[nodiscard]] const std::deque<Pause>& latest() const { return latest_; }
    /// Of the last minute. Nothing if pauses are not followed.
    [[nodiscard]] MaybeFigure<Seconds> longest() const;

private:
    std::deque<Pause> latest_;
    std::vector<std::pair<WallTime, LongestPause>> longest_;  // of each sample that had pauses
    bool is_followed_ = false;
};

class History {
public:
    /// A repeat of the latest sample is ignored. A host that has sent nothing new causes one.
    void add(const Sample& sample);

    Rates rates;  ///< Those of the latest sample.
    Series saturation, stopped, paused, starved, throttled;
    Series heap_used, allocated, promoted;
    CpuHistory process, gc;
    std::map<std::string, CpuHistory> groups;
    RecentPauses pauses;

private:
    RateMeter meter_;
    std::optional<Seconds> uptime_;
    std::optional<WallTime> time_;
};

}  // namespace pdstat::top
