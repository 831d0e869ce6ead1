#include "jstat_like/model/pauses.hpp"

#include <algorithm>

#include "perfdata/format/hotspot_names.hpp"

namespace pdstat {
namespace {

namespace names = perfdata::names;

struct CollectorTimes {
    std::optional<Seconds> finished;
    std::optional<Seconds> pause_began;  // of the one in progress
};

CollectorTimes read_collector_times(const Counters& counters) {
    CollectorTimes times;
    for (const names::CollectorNames& collector : names::collectors) {
        if (const auto time = counters.time(collector.time)) {
            times.finished = times.finished.value_or(Seconds{}) + *time;
            const auto entry = counters.time(collector.last_entry_time);
            if (const auto exit = counters.time(collector.last_exit_time); exit && entry > exit) {
                times.pause_began = std::max(times.pause_began, entry);
            }
        }
    }
    return times;
}

}  // namespace

std::optional<Pauses> PauseMeter::pauses(const Counters& counters, Collector collector,
                                         const std::optional<Moment>& moment) {
    if (collector == Collector::own_writer) {
        const auto total = total_(counters.time(names::total_pause_time));
        if (!total) {
            return std::nullopt;
        }
        Pauses published{.total = *total};
        if (const auto flag = counters.amount(names::pause_in_progress)) {
            published.in_progress = *flag != 0;
        }
        return published;
    }

    // Shenandoah's collector counters time whole concurrent cycles.
    const auto times = collector == Collector::shenandoah ? CollectorTimes{} : read_collector_times(counters);
    // JDK 8 has no counter for G1's remark and cleanup pauses.
    const bool complete =
        times.finished && (collector != Collector::g1 || counters.amount(names::collectors[2].time));
    const auto finished = complete ? times.finished : counters.time(names::safepoint_time);
    if (!finished) {
        return std::nullopt;
    }
    return Pauses{
        .total = total_(*finished + length_so_far(counters, times.pause_began, moment)),
        .upper_bound = !complete,
        .in_progress = times.finished ? std::optional{times.pause_began.has_value()} : std::nullopt};
}

Seconds PauseMeter::length_so_far(const Counters& counters, std::optional<Seconds> began,
                                  const std::optional<Moment>& moment) {
    Seconds length{};
    if (began) {
        // The JVM's own clock is published every 50 ms, and from JDK 25 not at all.
        const Seconds published = counters.time(names::uptime).value_or(Seconds{});
        length = std::max({published, moment ? moment->jvm_age : Seconds{}, *began}) - *began;
    }
    if (began && moment && previous_) {
        // What we have seen for ourselves holds even if the wall clock has been set.
        const Seconds elapsed = moment->time - previous_->time;
        length =
            previous_->pause_began == began ? previous_->pause_length + elapsed : std::min(length, elapsed);
    }
    if (moment) {
        previous_ = {.time = moment->time, .pause_began = began, .pause_length = length};
    }
    return length;
}

void PauseMeter::collections(const Counters& counters, const CollectorTraits& collector,
                             std::vector<Collections>& collections) {
    collections.clear();
    if (collector.family == Collector::shenandoah) {
        return;
    }
    for (std::size_t index = 0; index < names::collectors.size(); ++index) {
        const names::CollectorNames& counter = names::collectors.at(index);
        Totals& totals = by_collector_.at(index);
        const auto count = totals.count(counters.amount(counter.invocations));
        const auto time = count ? totals.time(counters.time(counter.time)) : std::nullopt;
        if (count && time) {
            std::string_view name = collector.collections.at(index);
            name = name.empty() ? counters.snapshot().text(counter.name).value_or("") : name;
            collections.push_back({.name = distinct_name(name.empty() ? "unnamed" : name, collections),
                                   .count = *count,
                                   .time = *time,
                                   .cpu = totals.cpu(counters.time(counter.cpu_time))});
        }
    }
}

}  // namespace pdstat
