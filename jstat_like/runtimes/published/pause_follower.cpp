#include "jstat_like/runtimes/published/pause_follower.hpp"

#include <perfdata/collector.hpp>

#include <algorithm>
#include <string>
#include <utility>

#include "jstat_like/runtimes/published/region_clock.hpp"

namespace pdstat::published {
namespace {

namespace names = perfdata::names;

/// The name of the region's collector, if it has only one.
std::string only_collector(const Counters& counters) {
    std::string found;
    for (const names::CollectorNames& collector : names::collectors) {
        if (const std::string_view name = counters.text(collector.name); !name.empty()) {
            if (!found.empty()) {
                return "";
            }
            found = name.substr(0, longest_name);
        }
    }
    return found;
}

}  // namespace

void PauseFollower::update(const Look& look) {
    const Counters counters{*look.region};
    const auto count = counters.amount(names::pause_count);
    const auto time = counters.time(names::pause_time);
    if (!count || !time || look.region->freshness() == perfdata::Freshness::torn) {
        return;
    }
    const Totals before = taken_.value_or(Totals{0, {}});
    set_pace(look.time, taken_ ? *count - before.count : 0);
    if (taken_ && *count <= before.count) {
        return;
    }
    const std::vector<LoggedPause> logged = log_.read(*look.region, before.count, *count);
    // The newest pause may reach the log one tick after its count.
    if (taken_ && log_.exists() && (logged.empty() || logged.back().sequence < *count)) {
        const std::int64_t generation = counters.amount(names::generation).value_or(0);
        if (awaited_since_ = awaited_since_.value_or(generation); awaited_since_ == generation) {
            return;
        }
    }
    awaited_since_.reset();
    for (const LoggedPause& pause : logged) {
        after_pause = pause.heap_after ? pause.heap_after : after_pause;
        if (pause.heap_after && pause.collector == static_cast<std::size_t>(perfdata::CollectorKind::full)) {
            after_full_collection = pause.heap_after;
            ++full_collection_readings;
        }
    }
    if (taken_ && keeps_pauses_) {
        queue(logged, {*count - before.count, *time - before.time}, look);
    }
    taken_ = {*count, *time};
}

void PauseFollower::queue(std::span<const LoggedPause> logged, const Totals& grown, const Look& look) {
    const Counters counters{*look.region};
    // The totals that led here are known, so the frequency is too.
    const Seconds tick{1.0 / static_cast<double>(counters.amount(names::frequency).value_or(1))};
    const auto seconds = [&](std::int64_t ticks) { return tick * static_cast<double>(ticks); };
    Seconds missed_time = grown.time;
    for (const LoggedPause& pause : logged) {
        const std::string cause = std::string{names::pause_cause_prefix} + std::to_string(pause.cause);
        missed_time -= seconds(pause.length);
        queue_.add({.collector = std::string{counters.text(names::collectors.at(pause.collector).name)
                                                 .substr(0, longest_name)},
                    .cause = std::string{counters.text(cause).substr(0, longest_name)},
                    .end = wall_time_of(seconds(pause.start + pause.length), counters, look),
                    .length = {seconds(pause.length)},
                    .heap_after = figure_of(pause.heap_after)});
    }
    if (const std::int64_t missed = grown.count - std::ssize(logged); missed > 0) {
        const WallTime latest_end = logged.empty()
                                        ? look.wall_time
                                        : wall_time_of(seconds(logged.front().start), counters, look).value;
        queue_.add({.collector = only_collector(counters),
                    .end = {latest_end, Bound::upper},
                    .length = {std::max(missed_time, Seconds{})},
                    .count = missed});
    }
}

void PauseFollower::set_pace(std::chrono::steady_clock::time_point now, std::int64_t new_pauses) {
    using namespace std::chrono_literals;
    // An eighth of what the log holds.
    constexpr double pauses_between_looks = 30;
    const Seconds elapsed = now - std::exchange(last_look_, now).value_or(now);
    // A look that comes between two ticks of the writer sees nothing new, so it slows down step by step.
    period_ = std::min(2 * period_, 640ms);
    while (period_ > 80ms && static_cast<double>(new_pauses) * period_ > pauses_between_looks * elapsed) {
        period_ /= 2;
    }
}

}  // namespace pdstat::published
