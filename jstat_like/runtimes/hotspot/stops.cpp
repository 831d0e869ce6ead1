#include "jstat_like/runtimes/hotspot/stops.hpp"

#include <algorithm>
#include <utility>

#include "perfdata/format/hotspot_names.hpp"

namespace pdstat::hotspot {
namespace {

namespace names = perfdata::names;

std::optional<CollectorTimes> read_collector(const Counters& counters, const names::CollectorNames& counter) {
    const auto time = counters.time(counter.time);
    if (!time) {
        return std::nullopt;
    }
    CollectorTimes clock{.time = *time};
    if (const auto exit = counters.time(counter.last_exit_time)) {
        clock.last_entry = counters.time(counter.last_entry_time).value_or(Seconds{});
        clock.last_exit = *exit;
    }
    clock.finished = counters.amount(counter.invocations).value_or(0) - (clock.is_pausing() ? 1 : 0);
    return clock;
}

std::optional<SafepointClock> read_safepoints(const Counters& counters, const Jvm& jvm) {
    const auto at_safepoints = counters.time(names::safepoint_time);
    if (!at_safepoints) {
        return std::nullopt;
    }
    // Before JDK 13 the safepoint time includes the wait for threads.
    const Seconds reaching = counters.time(names::safepoint_sync_time).value_or(Seconds{});
    return SafepointClock{.begun = counters.amount(names::safepoints).value_or(0),
                          .at_safepoints = *at_safepoints,
                          .stopped = *at_safepoints + (jvm.version >= 13 ? reaching : Seconds{}),
                          .reaching = reaching,
                          .running = counters.time(names::application_time).value_or(Seconds{})};
}

/// The time on the JVM's clock, which it publishes only every 50 ms, and from JDK 25 not at all. The wall
/// clock gives it more exactly. That may have been set since the JVM started, so the process's age caps it.
Seconds jvm_age(const Counters& counters, const Look& look) {
    const Seconds published = counters.time(names::uptime).value_or(Seconds{});
    if (!look.uptime) {
        return published;
    }
    const Seconds by_wall_clock =
        look.wall_time - counters.wall_time(names::start_time).value_or(look.wall_time);
    // The kernel rounds a process's start down to a tick.
    constexpr std::chrono::milliseconds tick{10};
    return std::max(published, std::min<Seconds>(by_wall_clock, *look.uptime - tick));
}

}  // namespace

std::optional<Seconds> StopClocks::pause_began() const {
    std::optional<Seconds> began;
    for (const auto& collector : collectors) {
        began = collector && collector->is_pausing()
                    ? std::max<std::optional<Seconds>>(began, collector->last_entry)
                    : began;
    }
    return began;
}

StopClocks read_stop_clocks(const Counters& counters, const Jvm& jvm, const Look& look) {
    StopClocks clocks{.safepoints = read_safepoints(counters, jvm), .now = jvm_age(counters, look)};
    // Shenandoah's collector counters time whole concurrent cycles.
    for (std::size_t index = 0; index < collector_count && !jvm.has(GcFamily::shenandoah); ++index) {
        clocks.collectors.at(index) = read_collector(counters, names::collectors.at(index));
        clocks.collectors_are_complete = clocks.collectors_are_complete || clocks.collectors.at(index);
    }
    // JDK 8 has no counter for G1's remark and cleanup pauses.
    if (jvm.has(GcFamily::g1) && !clocks.collectors[cycle_collector]) {
        clocks.collectors_are_complete = false;
    }
    return clocks;
}

void StopMeter::update(const StopClocks& clocks, const Look& look, bool is_stalling) {
    const auto before = look.uptime ? std::exchange(updated_, look.time) : std::nullopt;
    const auto elapsed = before ? std::optional<Seconds>{look.time - *before} : std::nullopt;
    stalled_ += is_stalling ? elapsed.value_or(Seconds{}) : Seconds{};
    stops_ = {.allocation_stalled = stalled_};

    std::optional<Seconds> finished;
    for (const auto& collector : clocks.collectors) {
        finished = collector ? finished.value_or(Seconds{}) + collector->time : finished;
    }
    stops_.pause_in_progress = finished ? std::optional{clocks.pause_began().has_value()} : std::nullopt;
    if (!clocks.collectors_are_complete) {
        finished = clocks.safepoints ? std::optional{clocks.safepoints->at_safepoints} : std::nullopt;
    }
    const Seconds in_pause = pause_so_far(clocks, elapsed);
    if (finished) {
        stops_.paused = {paused_(*finished + in_pause),
                         clocks.collectors_are_complete ? Bound::exact : Bound::upper};
    }
    if (const auto& clock = clocks.safepoints) {
        const Seconds total = clock->stopped + std::max(in_pause, safepoint_so_far(*clock, look));
        stops_.stopped = Figure{stopped_(std::max(total, value_of(stops_.paused).value_or(total)))};
        stops_.safepoints = safepoint_count_(clock->begun);
        stops_.reaching_safepoints = reaching_(clock->reaching);
    } else {
        stops_.stopped = figure_of(value_of(stops_.paused), Bound::lower);
    }
}

Seconds StopMeter::pause_so_far(const StopClocks& clocks, std::optional<Seconds> elapsed) {
    const auto began = clocks.pause_began();
    Seconds length = began ? std::max(clocks.now - *began, Seconds{}) : Seconds{};
    if (began && elapsed) {
        // The time between our own looks is right even if the wall clock has been set.
        length = began == pause_began_ ? pause_length_ + *elapsed : std::min(length, *elapsed);
    }
    pause_began_ = began;
    return pause_length_ = length;
}

/// For how long the safepoint in progress has lasted. No counter says that there is one, but the count moves
/// when a safepoint begins and the time when it ends. The times in and between safepoints add up to the
/// moment at which the latest one began or ended, counted from when the JVM started those timers.
Seconds StopMeter::safepoint_so_far(const SafepointClock& clock, const Look& look) {
    const auto before = std::exchange(safepoints_, clock);
    const bool none_has_ended = before && before->at_safepoints == clock.at_safepoints;
    is_at_safepoint_ = none_has_ended && (is_at_safepoint_ || clock.begun > before->begun);
    if (!look.uptime) {
        return {};
    }
    // That moment is never later than now, so each look gives a latest time for the timers' start. The
    // earliest of those is nearest to the truth.
    const Seconds latest_start = look.time.time_since_epoch() - (clock.running + clock.stopped);
    // Some versions lose a little time at each safepoint, which makes the start seem to move.
    constexpr Seconds most_lost = std::chrono::microseconds{100};
    const Seconds drift = before ? most_lost * static_cast<double>(clock.begun - before->begun) : Seconds{};
    timer_started_ = std::min(latest_start, timer_started_.value_or(latest_start) + drift);
    return is_at_safepoint_ && clock.running > Seconds{} ? latest_start - *timer_started_ : Seconds{};
}

}  // namespace pdstat::hotspot
