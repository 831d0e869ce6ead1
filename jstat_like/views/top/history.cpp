#include "jstat_like/views/top/history.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pdstat::top {

void Series::add(std::optional<double> sample) {
    constexpr std::size_t kept = 120;
    if (samples_.size() == kept) {
        samples_.erase(samples_.begin());
    }
    samples_.push_back(sample ? static_cast<float>(*sample) : std::numeric_limits<float>::quiet_NaN());
}

std::span<const float> Series::latest(std::size_t count) const {
    return std::span{samples_}.last(std::min(count, samples_.size()));
}

std::optional<double> Series::last() const {
    return samples_.empty() || std::isnan(samples_.back()) ? std::nullopt
                                                           : std::optional<double>{samples_.back()};
}

double Series::peak(std::size_t count) const {
    float peak = 0;
    for (const float sample : latest(count)) {
        peak = std::fmax(peak, sample);
    }
    return peak;
}

void CpuHistory::add(std::optional<Seconds> new_total, std::optional<Seconds> elapsed) {
    cores.add(total && new_total && elapsed ? std::optional{(*new_total - *total) / *elapsed} : std::nullopt);
    total = new_total;
}

void History::add(const Metrics& metrics, std::chrono::steady_clock::time_point time) {
    const auto elapsed = sampled_at ? std::optional<Seconds>{time - *sampled_at} : std::nullopt;
    sampled_at = time;
    // A first sample's shares are of the process's whole life, which no chart should show as one interval.
    saturation.add(elapsed ? metrics.ratios.saturation : std::nullopt);
    pause.add(elapsed ? metrics.ratios.pause : std::nullopt);
    heap_used.add(metrics.heap ? std::optional{static_cast<double>(metrics.heap->used)} : std::nullopt);
    process.add(metrics.cpu.process, elapsed);
    gc.add(metrics.cpu.gc, elapsed);
    for (const GroupCpu& group : metrics.cpu.groups) {
        groups[group.name].add(group.time, elapsed);
    }
}

}  // namespace pdstat::top
