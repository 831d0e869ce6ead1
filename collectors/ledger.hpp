// The arithmetic of one heap's pauses and phases, on plain data and a time that the caller gives.
#pragma once

#include <perfdata/collector.hpp>
#include <perfdata/pause_statistics.hpp>

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>

#include "collectors/causes.hpp"
#include "collectors/collector_number.hpp"

namespace perfdata::detail {

/// A span for which a heap was paused. Pauses that overlap are one, with the collector and cause of the last.
struct FinishedPause {
    std::int64_t sequence;  // from 1
    CollectorNumber collector;
    CauseId cause;
    std::chrono::nanoseconds start;
    std::chrono::nanoseconds length;
};

/// Times count from the region's start. All zeros is the state before anything has happened.
struct Ledger {
    /// A collector's open scopes of one Activity.
    struct Open {
        std::uint16_t scopes;
        CauseId cause;
        std::uint8_t padding;
    };

    struct Account {
        std::int64_t invocations;
        std::chrono::nanoseconds pause_time;  // of finished pauses
        std::chrono::nanoseconds last_entry;
        std::chrono::nanoseconds last_exit;
        Open pauses;
        Open phases;

        [[nodiscard]] Open& open(Activity activity) noexcept {
            return activity == Activity::pause ? pauses : phases;
        }
    };

    /// `activity` is a pause or a concurrent phase. An end with nothing open is ignored.
    void begin(CollectorNumber collector, Activity activity, CauseId cause,
               std::chrono::nanoseconds now) noexcept;
    std::optional<FinishedPause> end(CollectorNumber collector, Activity activity,
                                     std::chrono::nanoseconds now) noexcept;

    /// Makes the open pause of `undecided` one of `collector`'s, which must then end it.
    void decide(CollectorNumber collector) noexcept;

    /// Closes one of the collector's pauses without counting it.
    void abandon(CollectorNumber collector) noexcept;

    /// Closes every pause and phase, whose threads are gone.
    void abandon_all() noexcept;

    [[nodiscard]] bool is_paused() const noexcept { return paused_collectors > 0; }
    [[nodiscard]] PauseStatistics statistics(std::chrono::nanoseconds now) const noexcept;

    /// The cause of a pause in progress, or else of a concurrent phase.
    [[nodiscard]] CauseId cause() const noexcept;

    std::array<Account, collector_numbers> accounts;
    std::chrono::nanoseconds paused_since;
    std::chrono::nanoseconds shown_until;     // the latest moment at which a reader saw a pause in progress
    std::chrono::nanoseconds abandoned_time;  // what readers had seen of pauses that were then abandoned
    std::chrono::nanoseconds finished_time;
    std::chrono::nanoseconds longest;
    std::chrono::nanoseconds last_end;  // of a pause or a phase
    // Finished pauses by the first bound that they did not pass; the last is for those that passed all.
    std::array<std::int64_t, pause_bucket_bounds.size() + 1> finished;
    std::int64_t finished_count;
    std::uint32_t paused_collectors;
    CauseId last_cause;
    std::array<std::uint8_t, 3> padding;
};

}  // namespace perfdata::detail
