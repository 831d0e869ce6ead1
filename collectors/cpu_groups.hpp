#pragma once

#include <perfdata/collector.hpp>
#include <perfdata/cpu_group.hpp>

#include <array>
#include <atomic>
#include <chrono>
#include <optional>
#include <span>
#include <string_view>

#include "collectors/cpu_group_state.hpp"
#include "collectors/named_threads.hpp"
#include "collectors/readings.hpp"

namespace perfdata::detail {

/// A monitor's thread groups, and their counters. Groups are only ever added. Each moment of a thread's CPU
/// time is in one group's total at most.
class CpuGroups {
public:
    explicit CpuGroups(Readings& readings);

    /// Publishes the totals over groups.
    void publish();

    /// Reads every clock, once for all the counters of a tick, and publishes the groups that are new.
    void prepare_tick();

    void enter_child(Totals totals) noexcept;

    [[nodiscard]] CpuGroupState& standard(ThreadGroup group) const noexcept {
        return *groups_[static_cast<std::size_t>(group)];
    }

    /// One collector's part of `gc_mutator`.
    [[nodiscard]] CpuAccount& mutators_of(CollectorNumber collector) noexcept { return mutators_[collector]; }

    /// Throws Error for a bad name, or one group too many.
    [[nodiscard]] CpuGroupState& find_or_add(std::string_view name);

    /// The group that a thread's time is going to, if any.
    [[nodiscard]] CpuGroupState* group_of(clockid_t clock) const noexcept {
        for (CpuGroupState* group : all()) {
            if (group->contains(clock)) {
                return group;
            }
        }
        return nullptr;
    }

    /// See CpuGroup::adopt().
    bool adopt(CpuGroupState& group, pid_t thread) const noexcept;

    /// What a group publishes. The GC work of shared pools is in `gc_mutator`, and not in the pools' own.
    [[nodiscard]] std::chrono::nanoseconds total_of(CpuGroupState& group) const noexcept;

    [[nodiscard]] std::chrono::nanoseconds gc_cpu_time() const noexcept;

    NamedThreads named_threads;

private:
    static constexpr std::size_t max_groups = 64;

    CpuGroupState& add(std::string_view name, std::span<CpuAccount> visitors);
    [[nodiscard]] std::span<CpuGroupState* const> all() const noexcept {
        return std::span{groups_}.first(size_);
    }

    Readings& readings_;
    std::array<CpuAccount, collector_numbers> mutators_;
    std::array<CpuGroupState*, max_groups> groups_{};
    std::atomic<std::size_t> size_{0};
    std::chrono::nanoseconds gc_groups_reading_{};
    std::chrono::nanoseconds gc_reading_{};
    // The groups lie side by side, since each tick visits all of them with cold caches.
    std::array<std::optional<CpuGroupState>, max_groups> storage_;
};

}  // namespace perfdata::detail
