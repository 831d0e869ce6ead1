#include "jstat_like/analysis/observation.hpp"

#include <algorithm>
#include <ranges>
#include <span>

#include "jstat_like/analysis/collector_traits.hpp"
#include "jstat_like/analysis/rates.hpp"
#include "jstat_like/analysis/thresholds.hpp"

namespace pdstat {
namespace {

template <typename Total>
MaybeFigure<double> growth_per_second(const std::optional<Total>& before, const std::optional<Total>& now,
                                      Seconds elapsed) {
    return before && now && *now >= *before ? MaybeFigure<double>{{Seconds(*now - *before) / elapsed}}
                                            : std::nullopt;
}

MaybeFigure<double> scaled_by(const MaybeFigure<double>& figure, std::optional<double> factor) {
    return figure && factor ? MaybeFigure<double>{{figure->value * *factor, figure->bound}} : std::nullopt;
}

/// No clock measures a collector that works on the application's own threads. It is estimated as one busy
/// thread during each pause, less the share of the time for which the process was denied a CPU.
MaybeFigure<double> cores_of_gc(const Sample& now, const Rates& rates, double denied_cores) {
    const auto measured = scaled_by(rates.gc_cpu, rates.cores);
    if (!traits_of(now.description).borrows_threads || !rates.paused || !(rates.cores > 0)) {
        return measured;
    }
    const double used = rates.cores.value_or(0);
    const double in_pauses = rates.paused->value * used / (used + denied_cores);
    return Figure{std::min(value_of(measured).value_or(0) + in_pauses, used), Bound::estimate};
}

void add_times(const Sample& before, const Sample& now, const Rates& rates, Period& period) {
    const auto mean = [&period](const MaybeFigure<double>& figure) {
        return TimeMean{figure, period.elapsed};
    };
    const auto growth = [&](const auto& earlier, const auto& later) {
        return mean(growth_per_second(earlier, later, period.elapsed));
    };
    period.cores = mean(figure_of(rates.cores));
    period.starved_cores = mean(scaled_by(rates.starved, now.scheduling.limit));
    period.throttled_cores = growth(before.scheduling.throttled, now.scheduling.throttled);
    period.gc_cores =
        mean(cores_of_gc(now, rates, period.starved_cores.or_zero() + period.throttled_cores.or_zero()));
    period.paused = mean(rates.paused);
    period.stopped = mean(rates.stopped);
    period.reaching_safepoints = growth(before.stops.reaching_safepoints, now.stops.reaching_safepoints);
    period.allocation_stalled = mean(rates.allocation_stalled);
    period.throttled = mean(rates.throttled);
    period.saturation = mean(rates.saturation);
    period.safepoints_per_second = growth(before.stops.safepoints, now.stops.safepoints);
    period.allocated_per_second = mean(rates.allocated_per_second);
}

/// Not all of a committed heap need be resident, so this is a lower bound. The cgroup also holds other
/// processes and cached files, and the resident size counts shared files, so the lesser of the two is taken.
std::optional<Bytes> memory_outside_heap(const Sample& sample) {
    const auto& [resident, committed] = std::pair{sample.resources.resident, sample.memory.heap.committed};
    if (!resident || !committed) {
        return std::nullopt;
    }
    const Bytes in_all = std::min(*resident, sample.resources.cgroup_memory.value_or(*resident));
    return std::max(in_all - *committed, value_of(sample.memory.non_heap.used).value_or(0));
}

/// By how much the use after a collection has ever come down, which is the most garbage that it held.
Bytes largest_fall_after_gc(const std::vector<Period>& slices) {
    Bytes highest = 0;
    Bytes fall = 0;
    for (const Period& slice : slices) {
        if (slice.least_after_gc) {
            highest = std::max(highest, slice.least_after_gc->bytes.value);
            fall = std::max(fall, highest - slice.least_after_gc->bytes.value);
        }
    }
    return fall;
}

void add_sizes(const Sample& before, const Sample& now, Period& period) {
    const MemoryUse& heap = now.memory.heap;
    if (const auto committed = now.memory.heap_committed()) {
        period.committed = {Figure{static_cast<double>(committed->value), committed->bound}, period.elapsed};
    }
    period.most_used = value_of(heap.used);
    period.most_resident = now.resources.resident;
    period.most_cgroup_memory = now.resources.cgroup_memory;
    period.memory_limit = now.resources.memory_limit;
    period.most_outside_heap = memory_outside_heap(now);
    if (heap.used_after_gc) {
        period.least_after_gc = {*heap.used_after_gc, period.end_age};
    }
    if (const auto live = new_live_reading(before, now)) {
        period.least_live = {*live, period.end_age};
        period.whole_collections =
            std::max<std::int64_t>(now.memory.live_readings - before.memory.live_readings, 1);
    }
    period.large_space_changes = large_space_size(before) != large_space_size(now) ? 1 : 0;
}

/// The place of an item in a list, to which it is added if there is room.
template <typename Item>
std::optional<std::size_t> place_in(std::vector<Item>& items, const Item& item, std::size_t most) {
    const auto index = static_cast<std::size_t>(std::ranges::find(items, item) - items.begin());
    if (index == items.size() && index < most) {
        items.push_back(item);
    }
    return index < items.size() ? std::optional{index} : std::nullopt;
}

}  // namespace

void Observation::add(const Sample& sample) {
    const Rates rates = rates_between(&latest_, sample);
    if (!sample.follows_gap && rates.elapsed > Seconds{}) {
        Period period{.begin = latest_.time,
                      .end = sample.time,
                      .begin_age = latest_.uptime.value_or(Seconds{}),
                      .end_age = sample.uptime.value_or(Seconds{}),
                      .elapsed = rates.elapsed.value_or(Seconds{})};
        add_times(latest_, sample, rates, period);
        add_sizes(latest_, sample, period);
        add_groups(sample, period);
        if (sample.pauses) {
            for (const Pause& pause : *sample.pauses) {
                add_pause(pause, period);
            }
        }
        add_slice(period);
    }
    latest_ = sample;
    if (latest_.pauses) {
        latest_.pauses->clear();
    }
}

void Observation::end(const Ended& ended) {
    ended_ = ended;
    if (!slices_.empty()) {
        for (const Pause& pause : ended.pauses) {
            add_pause(pause, slices_.back());
        }
    }
}

void Observation::add_groups(const Sample& sample, Period& period) {
    for (const GroupCpu& group : sample.cpu.groups) {
        const auto before = std::ranges::find(latest_.cpu.groups, group.name, &GroupCpu::name);
        if (!group.time || before == latest_.cpu.groups.end()) {
            continue;
        }
        if (const auto index = place_in(groups_, group.name, most_groups)) {
            period.group_cores.resize(groups_.size());
            period.group_cores[*index] = {
                growth_per_second(value_of(before->time), value_of(group.time), period.elapsed),
                period.elapsed};
        }
    }
}

void Observation::add_pause(const Pause& pause, Period& period) {
    // The last two places are kept for pauses of either kind whose label finds no room.
    auto label = place_in(labels_, {pause.kind, pause.collector, pause.cause}, most_labels - 2);
    label = label ? label : place_in(labels_, {pause.kind}, most_labels);
    if (!label || pause.count < 1) {
        return;
    }
    const auto& [length, bound] = pause.length;
    PauseTotal total{.count = pause.count, .time = length, .bound = bound};
    total.longest.add(pause);
    period.pauses.resize(labels_.size());
    period.pauses[*label] += total;
    add_mark({pause.end.value, {length / pause.count, pause.count > 1 ? Bound::estimate : bound}, *label});
    while (marks_.size() > most_marks) {
        mark_spacing_ = std::max<WallTime::duration>(mark_spacing_ * 2, std::chrono::milliseconds{1});
        has_every_mark_ = false;
        for (const auto& [place, mark] : std::exchange(marks_, {})) {
            add_mark(mark);
        }
    }
}

void Observation::add_mark(const PauseMark& mark) {
    PauseMark& kept =
        marks_.try_emplace({mark.end.time_since_epoch() / mark_spacing_, mark.label}, mark).first->second;
    kept = mark.length.value > kept.length.value ? mark : kept;
}

void Observation::add_slice(const Period& period) {
    const auto append = [this](const Period& slice) {
        if (!slices_.empty() && slice.end_age - slices_.back().begin_age <= slice_length_) {
            slices_.back() += slice;
        } else {
            slices_.push_back(slice);
        }
    };
    append(period);
    while (slices_.size() > most_slices) {
        slice_length_ = std::max(slice_length_ * 1.5, Seconds{0.001});
        for (const Period& slice : std::exchange(slices_, {})) {
            append(slice);
        }
    }
}

Period Observation::whole() const {
    Period sum;
    for (const Period& slice : slices_) {
        sum += slice;
    }
    return sum;
}

MaybeFigure<Bytes> Observation::present_live() const {
    Period last_quarter;
    for (const Period& slice : std::span{slices_}.subspan(slices_.size() * 3 / 4)) {
        last_quarter += slice;
    }
    Period since_reading;
    for (const Period& slice : slices_) {
        if (slice.least_live) {
            since_reading = {};
        }
        since_reading += slice;
    }
    const auto recent = last_quarter.live();
    const auto read = since_reading.live();
    const auto least = value_of(read) > value_of(recent) ? read : recent;

    const auto& left = latest_.memory.heap.used_after_gc;
    const Bytes garbage = largest_fall_after_gc(slices_);
    if (left && left->value - garbage > value_of(least)) {
        return Figure{left->value - garbage, garbage == 0 ? Bound::upper : Bound::estimate};
    }
    return least;
}

std::vector<Period> Observation::stretches() const {
    std::vector<Period> halves(1);
    for (const Period& slice : slices_) {
        if (halves.back().elapsed * 2 >= threshold::stretch) {
            halves.emplace_back();
        }
        halves.back() += slice;
    }
    std::vector<Period> all;
    for (const auto& [first, second] : std::views::pairwise(halves)) {
        all.emplace_back(first) += second;
    }
    if (all.size() == 1) {
        all.clear();
    }
    return all;
}

std::vector<PauseMark> Observation::marks() const {
    std::vector<PauseMark> all;
    all.reserve(marks_.size());
    for (const auto& [place, mark] : marks_) {
        all.push_back(mark);
    }
    return all;
}

}  // namespace pdstat
