#include "jstat_like/runtimes/hotspot/pause_tracker.hpp"

#include <algorithm>
#include <utility>

namespace pdstat::hotspot {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view no_cause = "No GC";

/// Shorter than any pause, and longer than the steps between a collector's stores to its counters.
constexpr Seconds shortest_pause = 2us;

/// Whether the look fell between two stores that belong together. As a pause begins, HotSpot raises the count
/// and then stores the moment of entry. As it ends, HotSpot stores the moment of exit and then adds the time.
bool seems_half_written(const CollectorTimes& before, const CollectorTimes& now) {
    const std::int64_t count = now.finished - before.finished;
    const Seconds time = now.time - before.time;
    if (count <= 0 || now.is_pausing()) {
        return count < 0 || (count == 0) != (time == Seconds{});
    }
    const Seconds of_earlier = time - (now.last_exit - now.last_entry);
    return now.last_exit == before.last_exit || of_earlier < (count > 1 ? shortest_pause : -shortest_pause);
}

/// Whether the JVM's counter of the cause, which all collectors share, describes this collector's pauses. It
/// does not describe the pauses of a concurrent cycle: ZGC sets it for a whole cycle, and G1 and CMS never.
bool records_causes(const Jvm& jvm, std::size_t index) {
    const bool has_cycle_pauses =
        index == cycle_collector || (index == full_collector && jvm.counts_cycles_as_full());
    return !has_cycle_pauses && !jvm.has(GcFamily::zgc);
}

/// The cause of the pause that ended last, if the counters still show it.
std::string_view latest_cause(const Counters& counters, const Jvm& jvm, CollectorIndex index) {
    const std::string_view cause = counters.text(perfdata::names::last_cause);
    if (!records_causes(jvm, index) || counters.text(perfdata::names::cause) != no_cause ||
        cause == no_cause) {
        return "";
    }
    // A full collection that a failed allocation sets off has a cause of its own, which is overwritten by the
    // allocation's as it ends.
    const bool may_be_overwritten = !jvm.has(GcFamily::serial) && index == full_collector &&
                                    cause != "System.gc()" && !cause.starts_with("Heap ") &&
                                    !cause.starts_with("Metadata ") && !cause.starts_with("Diagnostic ");
    return may_be_overwritten ? "" : cause;
}

}  // namespace

std::string_view collector_name(const Counters& counters, const Jvm& jvm, std::size_t index) {
    const std::string_view bean = jvm.gc.collections.at(index);
    return bean.empty() ? counters.text(perfdata::names::collectors.at(index).name).substr(0, longest_name)
                        : bean;
}

NewPauses PauseTracker::update(const Counters& counters, const Jvm& jvm, const StopClocks& clocks,
                               const Look& look) {
    earlier_look_ = std::exchange(latest_look_, look.wall_time);
    jvm_clock_ = clocks.now;
    NewPauses ended;
    Seconds latest_exit{};
    std::size_t latest_at = 0;
    for (std::size_t index = 0; index < collector_count; ++index) {
        const std::optional<CollectorTimes>& now = clocks.collectors.at(index);
        std::optional<Seen>& seen = seen_.at(index);
        if (!now ||
            (seen && seems_half_written(seen->clock, *now) && std::exchange(seen->doubted, now) != now)) {
            continue;
        }
        const bool ended_last = now->last_exit > latest_exit;
        latest_exit = std::max(latest_exit, now->last_exit);
        ended.latest = ended_last ? std::nullopt : ended.latest;
        if (seen && now->finished > seen->clock.finished && now->time >= seen->clock.time) {
            ended.counts.at(index) = now->finished - seen->clock.finished;
            add_pauses(*seen, *now, collector_name(counters, jvm, index), ended.pauses);
            if (ended_last) {
                ended.latest = static_cast<CollectorIndex>(index);
                latest_at = ended.pauses.size() - 1;
            }
        }
        const std::string_view cause = counters.text(perfdata::names::cause).substr(0, longest_name);
        const bool shows_cause = now->is_pausing() && records_causes(jvm, index) && cause != no_cause;
        seen = Seen{.clock = *now, .cause = std::string{shows_cause ? cause : ""}};
    }
    if (ended.latest) {
        std::swap(ended.pauses.at(latest_at), ended.pauses.back());
        std::stable_sort(
            ended.pauses.begin(), ended.pauses.end() - 1,
            [](const Pause& first, const Pause& second) { return first.end.value < second.end.value; });
        if (Pause& last = ended.pauses.back(); last.count == 1 && last.cause.empty()) {
            last.cause = latest_cause(counters, jvm, *ended.latest).substr(0, longest_name);
        }
    }
    return ended;
}

void PauseTracker::add_pauses(const Seen& before, const CollectorTimes& now, std::string_view collector,
                              std::vector<Pause>& pauses) const {
    Pause earlier{.collector = std::string{collector},
                  .end = {wall_time_of(now.last_exit)},
                  .length = {now.time - before.clock.time},
                  .count = now.finished - before.clock.finished};
    std::optional<Pause> last;
    // The entry of the last one that ended is overwritten as soon as another begins.
    if (earlier.count > 1 && !now.is_pausing()) {
        last = earlier;
        last->length.value = std::min(now.last_exit - now.last_entry, earlier.length.value);
        last->count = 1;
        earlier.length.value -= last->length.value;
        earlier.count -= 1;
        earlier.end = earlier.count == 1 && before.clock.is_pausing()
                          ? Figure{wall_time_of(before.clock.last_entry + earlier.length.value)}
                          : Figure{wall_time_of(now.last_entry), Bound::upper};
    }
    earlier.cause = earlier.count == 1 ? before.cause : "";
    pauses.push_back(std::move(earlier));
    if (last) {
        pauses.push_back(std::move(*last));
    }
}

/// Converts a moment on the JVM's clock. The result is kept between the last two looks, where every new pause
/// ended, since the wall clock may have been set after the JVM started.
WallTime PauseTracker::wall_time_of(Seconds moment) const {
    const Seconds between_looks = std::max<Seconds>(latest_look_ - earlier_look_, 0s);
    return latest_look_ - std::chrono::round<WallTime::duration>(
                              std::clamp<Seconds>(jvm_clock_ - moment, 0s, between_looks));
}

std::optional<Pause> PauseTracker::other_safepoints(const StopClocks& clocks, const NewPauses& ended,
                                                    bool is_at_safepoint, const Look& look) {
    for (const Pause& pause : ended.pauses) {
        uncounted_pauses_ += pause.count;
        uncounted_pause_time_ += pause.length.value;
    }
    if (!clocks.safepoints || is_at_safepoint || clocks.pause_began()) {
        return std::nullopt;
    }
    const SafepointClock before =
        std::exchange(counted_safepoints_, clocks.safepoints).value_or(*clocks.safepoints);
    const std::int64_t pauses = std::exchange(uncounted_pauses_, 0);
    const Seconds time =
        clocks.safepoints->stopped - before.stopped - std::exchange(uncounted_pause_time_, {});
    // If the time has grown and the count has not, the earlier look fell within a safepoint without noticing.
    const std::int64_t count = std::max<std::int64_t>(clocks.safepoints->begun - before.begun, 1) - pauses;
    if (count <= 0 || time <= 0s) {
        return std::nullopt;
    }
    // A collector's safepoint lasts somewhat longer than its pause, and that is left in the difference.
    return Pause{.kind = PauseKind::safepoint,
                 .end = {look.wall_time, Bound::upper},
                 .length = {time, pauses > 0 ? Bound::upper : Bound::exact},
                 .count = count};
}

}  // namespace pdstat::hotspot
