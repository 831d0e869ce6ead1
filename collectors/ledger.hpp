// The arithmetic of pauses and phases, on plain data and a time that the caller gives.
#pragma once

#include <perfdata/collector.hpp>
#include <perfdata/pause_statistics.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>

#include "collectors/causes.hpp"

namespace perfdata::detail {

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
        // The CPU time of its workers, less the present totals of those groups that are working for it now.
        std::chrono::nanoseconds workers_cpu;
        Open pauses;
        Open phases;

        [[nodiscard]] Open& open(Activity activity) noexcept {
            return activity == Activity::pause ? pauses : phases;
        }
    };

    /// `activity` is a pause or a concurrent phase. Each end must follow its own begin.
    void begin(CollectorKind kind, Activity activity, CauseId cause, std::chrono::nanoseconds now) noexcept;
    void end(CollectorKind kind, Activity activity, std::chrono::nanoseconds now) noexcept;

    [[nodiscard]] Account& of(CollectorKind kind) noexcept {
        return accounts[static_cast<std::size_t>(kind)];
    }
    [[nodiscard]] bool is_paused() const noexcept { return paused_collectors > 0; }
    [[nodiscard]] PauseStatistics statistics(std::chrono::nanoseconds now) const noexcept;

    /// The cause of a pause in progress, or else of a concurrent phase.
    [[nodiscard]] CauseId cause() const noexcept;

    std::array<Account, collector_kinds> accounts;
    std::chrono::nanoseconds paused_since;
    std::chrono::nanoseconds finished_time;
    std::chrono::nanoseconds longest;
    // Finished pauses by the first bound that they did not pass; the last is for those that passed all.
    std::array<std::int64_t, pause_bucket_bounds.size() + 1> finished;
    std::uint32_t paused_collectors;
    CauseId last_cause;
    std::array<std::uint8_t, 3> padding;
};

// These are inline because the hooks call them.

inline void Ledger::begin(CollectorKind kind, Activity activity, CauseId cause,
                          std::chrono::nanoseconds now) noexcept {
    Account& account = of(kind);
    Open& open = account.open(activity);
    open.cause = cause;
    if (open.scopes++ > 0 || activity != Activity::pause) {
        return;
    }
    account.last_entry = now;
    if (paused_collectors++ == 0) {
        paused_since = now;
    }
}

inline void Ledger::end(CollectorKind kind, Activity activity, std::chrono::nanoseconds now) noexcept {
    Account& account = of(kind);
    Open& open = account.open(activity);
    last_cause = open.cause;
    if (--open.scopes > 0 || activity != Activity::pause) {
        return;
    }
    account.last_exit = now;
    account.pause_time += now - account.last_entry;
    if (--paused_collectors == 0) {
        const std::chrono::nanoseconds length = now - paused_since;
        finished_time += length;
        longest = std::max(longest, length);
        const auto* bound =
            std::ranges::find_if(pause_bucket_bounds, [&](auto most) { return length <= most; });
        ++finished[static_cast<std::size_t>(bound - pause_bucket_bounds.begin())];
    }
}

}  // namespace perfdata::detail
