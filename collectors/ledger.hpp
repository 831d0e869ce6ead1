// The arithmetic of pauses and phases, on plain data and a time that the caller gives.
#pragma once

#include <perfdata/collector.hpp>
#include <perfdata/pause_statistics.hpp>

#include <array>
#include <chrono>
#include <cstdint>

#include "collectors/causes.hpp"

namespace perfdata::detail {

inline constexpr std::size_t collector_kinds = 4;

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

}  // namespace perfdata::detail
