// What a process's figures have been.
#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "jstat_like/model/metrics.hpp"

namespace pdstat::top {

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
    std::optional<Seconds> total;
    Series cores;

    void add(std::optional<Seconds> new_total, std::optional<Seconds> elapsed);
};

struct History {
    Series saturation, pause, heap_used;
    CpuHistory process, gc;
    std::map<std::string, CpuHistory> groups;
    std::optional<std::chrono::steady_clock::time_point> sampled_at;

    void add(const Metrics& metrics, std::chrono::steady_clock::time_point time);
};

}  // namespace pdstat::top
