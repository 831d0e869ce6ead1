// For how long a JVM has been stopped, by its collector and in all.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>

#include "jstat_like/runtimes/counters.hpp"
#include "jstat_like/runtimes/hotspot/gc_traits.hpp"
#include "jstat_like/runtimes/runtime.hpp"

namespace pdstat::hotspot {

/// One collector's counters. Moments are on the JVM's clock, which starts with it.
struct CollectorTimes {
    std::int64_t finished = 0;
    Seconds time{};  ///< Of the finished pauses.
    Seconds last_entry{}, last_exit{};

    [[nodiscard]] bool is_pausing() const { return last_entry > last_exit; }
    bool operator==(const CollectorTimes&) const = default;
};

/// All safepoints, the collector's too.
struct SafepointClock {
    std::int64_t begun = 0;
    Seconds at_safepoints{};  ///< Moves when one ends.
    Seconds stopped{};        ///< The same, with the wait for threads to reach them.
    Seconds reaching{};       ///< That wait alone.
    Seconds running{};        ///< The time between safepoints. Moves when one begins.
};

/// The counters of stops at one moment.
struct StopClocks {
    /// Only those that count pauses.
    std::array<std::optional<CollectorTimes>, collector_count> collectors{};
    /// Whether they count all of the collector's pauses.
    bool collectors_are_complete = false;
    std::optional<SafepointClock> safepoints{};
    /// The JVM's clock, as well as it can be told from outside. Rather too early than too late.
    Seconds now{};

    /// When the collector's pause in progress began.
    [[nodiscard]] std::optional<Seconds> pause_began() const;
};

[[nodiscard]] StopClocks read_stop_clocks(const Counters& counters, const Jvm& jvm, const Look& look);

/// Turns the clocks into totals that hold the stop in progress.
class StopMeter {
public:
    /// Takes in each look, between samples too.
    void update(const StopClocks& clocks, const Look& look, bool is_stalling);

    /// As of the latest update.
    [[nodiscard]] const Stops& stops() const { return stops_; }

    /// Whether a safepoint is known to have begun and not ended. One of several in a short time may not be.
    [[nodiscard]] bool is_at_safepoint() const { return is_at_safepoint_; }

private:
    [[nodiscard]] Seconds pause_so_far(const StopClocks& clocks, std::optional<Seconds> elapsed);
    [[nodiscard]] Seconds safepoint_so_far(const SafepointClock& clock, const Look& look);

    std::optional<std::chrono::steady_clock::time_point> updated_;
    std::optional<Seconds> pause_began_;
    Seconds pause_length_{};
    std::optional<SafepointClock> safepoints_;
    bool is_at_safepoint_ = false;
    std::optional<Seconds> timer_started_;
    Rising<Seconds> paused_, stopped_, reaching_;
    Rising<std::int64_t> safepoint_count_;
    Stops stops_;
    Seconds stalled_{};
};

}  // namespace pdstat::hotspot
