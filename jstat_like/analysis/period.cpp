#include "jstat_like/analysis/period.hpp"

#include <algorithm>
#include <ranges>

namespace pdstat {
namespace {

template <typename Item>
void add_each(std::vector<Item>& sums, const std::vector<Item>& items) {
    sums.resize(std::max(sums.size(), items.size()));
    for (auto [sum, item] : std::views::zip(sums, items)) {
        sum += item;
    }
}

void keep_least(std::optional<HeapReading>& least, const std::optional<HeapReading>& other) {
    if (other && (!least || other->bytes.value < least->bytes.value)) {
        least = other;
    }
}

}  // namespace

TimeMean::TimeMean(const MaybeFigure<double>& figure, Seconds time) {
    if (figure) {
        sum_ = figure->value * time.count();
        known_for_ = time;
        bound_ = figure->bound;
    }
}

TimeMean& TimeMean::operator+=(const TimeMean& other) {
    sum_ += other.sum_;
    known_for_ += other.known_for_;
    bound_ = combined(bound_, other.bound_);
    return *this;
}

MaybeFigure<double> TimeMean::figure() const {
    return known_for_ > Seconds{} ? MaybeFigure<double>{{sum_ / known_for_.count(), bound_}} : std::nullopt;
}

PauseTotal& PauseTotal::operator+=(const PauseTotal& other) {
    count += other.count;
    time += other.time;
    bound = combined(bound, other.bound);
    longest.add(other.longest);
    return *this;
}

Period& Period::operator+=(const Period& later) {
    if (elapsed == Seconds{}) {
        return *this = later;
    }
    end = later.end;
    end_age = later.end_age;
    elapsed += later.elapsed;
    for (const auto mean :
         {&Period::cores, &Period::gc_cores, &Period::starved_cores, &Period::throttled_cores,
          &Period::paused, &Period::stopped, &Period::reaching_safepoints, &Period::allocation_stalled,
          &Period::throttled, &Period::saturation, &Period::safepoints_per_second,
          &Period::allocated_per_second, &Period::committed}) {
        this->*mean += later.*mean;
    }
    for (const auto most : {&Period::most_used, &Period::most_resident, &Period::most_cgroup_memory,
                            &Period::most_outside_heap}) {
        this->*most = std::max(this->*most, later.*most);
    }
    memory_limit = later.memory_limit;
    add_each(group_cores, later.group_cores);
    add_each(pauses, later.pauses);
    keep_least(least_after_gc, later.least_after_gc);
    keep_least(least_live, later.least_live);
    whole_collections += later.whole_collections;
    large_space_changes += later.large_space_changes;
    return *this;
}

MaybeFigure<double> Period::gc_share() const {
    const auto gc = gc_cores.figure();
    return gc && cores.or_zero() > 0
               ? MaybeFigure<double>{{std::min(gc->value / cores.or_zero(), 1.0), gc->bound}}
               : std::nullopt;
}

MaybeFigure<Bytes> Period::live() const {
    if (least_live && (!least_after_gc || least_live->bytes.value <= least_after_gc->bytes.value)) {
        return least_live->bytes;
    }
    return least_after_gc ? MaybeFigure<Bytes>{{least_after_gc->bytes.value, Bound::upper}} : std::nullopt;
}

}  // namespace pdstat
