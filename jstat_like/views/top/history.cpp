#include "jstat_like/views/top/history.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "jstat_like/views/figure_text.hpp"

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

void CpuHistory::add(const MaybeFigure<Seconds>& new_total, std::optional<Seconds> elapsed) {
    cores.add(total && new_total && elapsed ? std::optional{(new_total->value - total->value) / *elapsed}
                                            : std::nullopt);
    total = new_total;
}

void RecentPauses::add(const Sample& sample) {
    constexpr std::size_t listed = 8;
    constexpr std::chrono::minutes recent{1};
    is_followed_ = sample.pauses.has_value();
    std::erase_if(longest_,
                  [&](const auto& entry) { return std::chrono::abs(sample.time - entry.first) > recent; });
    if (!sample.pauses || sample.pauses->empty()) {
        return;
    }
    LongestPause& longest = longest_.emplace_back(sample.time, LongestPause{}).second;
    for (const Pause& pause : *sample.pauses) {
        longest.add(pause);
        latest_.push_front(pause);
    }
    latest_.resize(std::min(latest_.size(), listed));
}

MaybeFigure<Seconds> RecentPauses::longest() const {
    LongestPause all;
    for (const auto& [time, longest] : longest_) {
        all.add(longest);
    }
    return is_followed_ ? std::optional{all.at_most()} : std::nullopt;
}

void History::add(const Sample& sample) {
    if (std::exchange(time_, sample.time) == sample.time && uptime_ == sample.uptime) {
        return;
    }
    rates = meter_.next(sample);
    // A first sample's shares are of the process's whole life, which no chart should show as one interval.
    const auto of_interval = [this](const MaybeFigure<double>& rate) {
        return rates.since_start ? std::nullopt : value_of(rate);
    };
    saturation.add(of_interval(rates.saturation));
    stopped.add(of_interval(rates.stopped));
    paused.add(of_interval(rates.paused));
    starved.add(of_interval(rates.starved));
    throttled.add(of_interval(rates.throttled));
    allocated.add(of_interval(rates.allocated_per_second));
    promoted.add(of_interval(rates.promoted_per_second));

    heap_used.add(value_of(as_number(latest_use(sample.memory.heap))));

    const auto elapsed = uptime_ && sample.uptime > uptime_ && !sample.follows_gap
                             ? std::optional{sample.uptime.value_or(Seconds{}) - *uptime_}
                             : std::nullopt;
    uptime_ = sample.uptime;
    process.add(figure_of(sample.cpu.process), elapsed);
    gc.add(sample.cpu.gc, elapsed);
    for (const GroupCpu& group : sample.cpu.groups) {
        groups[group.name].add(group.time, elapsed);
    }
    pauses.add(sample);
}

}  // namespace pdstat::top
