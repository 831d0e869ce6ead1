#include "jstat_like/analysis/rates.hpp"

#include <algorithm>
#include <utility>

#include "jstat_like/analysis/saturation.hpp"
#include "perfdata/format/names.hpp"

namespace pdstat {
namespace {

/// Below this many cores, a process is doing little but its runtime's housekeeping.
constexpr double idle_cores = 0.05;

/// Two samples of one process, or one sample and the process's start, when all totals were zero.
class Interval {
public:
    Interval(const RateTotals* before, const RateTotals& now) : before_{before}, now_{&now} {}

    /// The growth of a total that `part` picks. It is known only if both ends are.
    template <typename Part>
    [[nodiscard]] auto growth(Part part) const {
        auto total = part(*now_);
        using Total = decltype(total);
        const Total earlier = before_ != nullptr ? part(*before_) : Total{std::in_place};
        return total && earlier ? difference(*total, *earlier) : std::nullopt;
    }

    /// The same for a total that did not start at zero with the process.
    template <typename Part>
    [[nodiscard]] auto later_growth(Part part) const {
        return before_ != nullptr ? growth(part) : std::nullopt;
    }

private:
    template <typename Value>
    static MaybeFigure<Value> difference(const Value& now, const Value& before) {
        return now >= before ? MaybeFigure<Value>{{now - before}} : std::nullopt;
    }
    template <typename Value>
    static MaybeFigure<Value> difference(const Figure<Value>& now, const Figure<Value>& before) {
        return figure_of(value_of(difference(now.value, before.value)), now.bound);
    }
    template <typename Value>
    static MaybeFigure<Value> difference(const Tally<Value>& now, const Tally<Value>& before) {
        return figure_of(value_of(difference(now.value, before.value)),
                         now.gaps == before.gaps ? Bound::exact : Bound::lower);
    }

    const RateTotals* before_;
    const RateTotals* now_;
};

MaybeFigure<double> quotient(const MaybeFigure<Seconds>& part, std::optional<Seconds> whole) {
    const Seconds divisor = whole.value_or(Seconds{});
    return part && divisor > Seconds{} ? MaybeFigure<double>{{part->value / divisor, part->bound}}
                                       : std::nullopt;
}

/// The clocks behind the two are read a moment apart, so the part can come out larger than the whole.
MaybeFigure<double> share(const MaybeFigure<Seconds>& part, std::optional<Seconds> whole) {
    auto result = quotient(part, whole);
    if (result) {
        result->value = std::min(result->value, 1.0);
    }
    return result;
}

MaybeFigure<double> per_second(const MaybeFigure<Bytes>& bytes, std::optional<Seconds> time) {
    const double seconds = time.value_or(Seconds{}).count();
    return bytes && seconds > 0
               ? MaybeFigure<double>{{static_cast<double>(bytes->value) / seconds, bytes->bound}}
               : std::nullopt;
}

void add_memory_rates(const Interval& interval, const Sample& now, Rates& rates) {
    const auto allocated = interval.growth([](const RateTotals& totals) {
        return totals.allocated ? std::optional{totals.allocated->bytes} : std::nullopt;
    });
    // A total that moves only at collections grew over the time between those.
    const auto between_collections = interval.later_growth(
        [](const RateTotals& totals) { return totals.allocated ? totals.allocated->as_of : std::nullopt; });
    const bool moves_at_collections = now.memory.allocated && now.memory.allocated->as_of;
    rates.allocated_per_second =
        per_second(allocated, moves_at_collections ? value_of(between_collections) : rates.elapsed);

    auto promoted = interval.growth([](const RateTotals& totals) { return totals.promoted; });
    if (promoted && !rates.since_start) {
        promoted->bound = Bound::estimate;  // what the total missed, it missed before this interval
    }
    rates.promoted_per_second = per_second(promoted, rates.elapsed);
}

/// No clock splits CPU time at stops. Some of the pause workers run between them too, and if there are none
/// to read, a stop fills one CPU.
Seconds estimate_cpu_in_stops(const Interval& interval, Seconds used, Seconds stopped, int cpus) {
    const auto by_workers = interval.growth([](const RateTotals& totals) { return totals.pause_workers; });
    return std::min({value_of(by_workers).value_or(stopped), stopped * cpus, used});
}

bool stops_on_one_thread(const CpuTimes& cpu) {
    const auto vm = std::ranges::find(cpu.groups, perfdata::names::group::vm, &GroupCpu::name);
    return vm != cpu.groups.end() && cpu.pause_workers && value_of(vm->time) == cpu.pause_workers;
}

void add_saturation(const Interval& interval, const Sample& now, Rates& rates) {
    const auto& [cpus, limit] = std::pair{now.scheduling.cpus, now.scheduling.limit};
    if (!cpus || !limit || !rates.cores || !rates.elapsed) {
        return;
    }
    const Seconds elapsed = *rates.elapsed;
    Load load{
        .cpus = static_cast<double>(*cpus),
        .limit = *limit,
        .used = *rates.cores,
        .waited = quotient(interval.growth([](const RateTotals& totals) { return totals.scheduling.waited; }),
                           elapsed),
        .cpus_busy = value_of(quotient(
            interval.later_growth([](const RateTotals& totals) { return totals.scheduling.cpus_busy; }),
            elapsed)),
        .quota_exhausted = value_of(rates.throttled).value_or(0),
        .allocation_stalled = value_of(rates.allocation_stalled).value_or(0),
        // Stalls are seen only as they happen, so those of the time before the first sample are not known.
        .has_hidden_delays =
            now.stops.has_hidden_delays || (rates.since_start && now.stops.allocation_stalled)};
    rates.starved = starvation(load);
    if (rates.stopped) {
        load.stopped = *rates.stopped;
        const Seconds in_stops =
            estimate_cpu_in_stops(interval, elapsed * load.used, elapsed * load.stopped.value, *cpus);
        load.used_in_stops = in_stops / elapsed;
        const auto reaching =
            interval.growth([](const RateTotals& totals) { return totals.stops.reaching_safepoints; });
        load.reaching_stops = value_of(reaching).value_or(Seconds{}) / elapsed;
        load.stops_on_one_thread = stops_on_one_thread(now.cpu);
        rates.cpu_in_stops = in_stops;
        rates.saturation = saturation(load);
    }
}

RateTotals totals_of(const Sample& sample) {
    return {.uptime = sample.uptime,
            .process_cpu = sample.cpu.process,
            .gc_cpu = sample.cpu.gc,
            .pause_workers = sample.cpu.pause_workers,
            .scheduling = sample.scheduling,
            .stops = sample.stops,
            .allocated = sample.memory.allocated,
            .promoted = sample.memory.promoted};
}

Rates rates_since(const RateTotals* before, const Sample& now) {
    const RateTotals latest = totals_of(now);
    const Interval interval{before, latest};
    const auto elapsed = value_of(interval.growth([](const RateTotals& totals) { return totals.uptime; }));
    const auto used = interval.growth([](const RateTotals& totals) { return totals.process_cpu; });
    const auto of_time = [&](const MaybeFigure<Seconds>& part) { return share(part, elapsed); };

    Rates rates{
        .elapsed = elapsed,
        .since_start = before == nullptr,
        .cores = value_of(quotient(used, elapsed)),
        .cpu = share(used, elapsed.value_or(Seconds{}) * now.scheduling.limit.value_or(0)),
        .gc_cpu =
            share(interval.growth([](const RateTotals& totals) { return totals.gc_cpu; }), value_of(used)),
        .paused = of_time(interval.growth([](const RateTotals& totals) { return totals.stops.paused; })),
        .stopped = of_time(interval.growth([](const RateTotals& totals) { return totals.stops.stopped; })),
        .allocation_stalled = of_time(
            interval.later_growth([](const RateTotals& totals) { return totals.stops.allocation_stalled; })),
        .throttled = of_time(interval.later_growth(
            [](const RateTotals& totals) { return totals.scheduling.quota_exhausted; }))};
    if (rates.allocation_stalled && rates.allocation_stalled->value > 0) {
        rates.allocation_stalled->bound = Bound::estimate;
    }
    add_saturation(interval, now, rates);
    add_memory_rates(interval, now, rates);
    return rates;
}

}  // namespace

bool Rates::is_idle() const { return cores && *cores < idle_cores; }

Rates rates_between(const Sample* before, const Sample& now) {
    const RateTotals earlier = before != nullptr ? totals_of(*before) : RateTotals{};
    return rates_since(before != nullptr ? &earlier : nullptr, now);
}

Rates RateMeter::next(const Sample& sample) {
    if (before_ && before_->key != sample.key) {
        before_.reset();
    }
    const Rates rates =
        sample.follows_gap ? Rates{} : rates_since(before_ ? &before_->totals : nullptr, sample);
    if (!sample.stalled || sample.follows_gap || !before_ || before_->stalled) {
        before_ = Earlier{sample.key, sample.stalled, totals_of(sample)};
    }
    return rates;
}

}  // namespace pdstat
