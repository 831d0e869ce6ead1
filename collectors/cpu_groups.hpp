#pragma once

#include <perfdata/collector.hpp>
#include <perfdata/cpu_group.hpp>
#include <perfdata/name_space.hpp>

#include <array>
#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "collectors/cpu_account.hpp"

namespace perfdata::detail {

struct CpuGroupState {
    explicit CpuGroupState(std::string_view last_name);

    [[nodiscard]] bool was_used() const noexcept;
    [[nodiscard]] std::chrono::nanoseconds total() noexcept;

    [[nodiscard]] bool contains(clockid_t clock) const noexcept {
        bool found = account.contains(clock);
        for (const CpuAccount& visitors : scopes) {
            found = found || visitors.contains(clock);
        }
        return found;
    }

    const std::string name;
    const bool does_gc_work;
    CpuAccount account;            // its members
    std::span<CpuAccount> scopes;  // threads that belong to it only while they are in a collector's scope

    // For the tick alone.
    bool is_published = false;
    std::chrono::nanoseconds reading{};
};

/// A monitor's thread groups, and their counters. Groups are only ever added.
class CpuGroups {
public:
    explicit CpuGroups(NameSpace names);

    /// Publishes the totals over groups.
    void publish();

    /// Reads every clock, once for all the counters of a tick, and publishes the groups that are new.
    void prepare_tick();

    [[nodiscard]] CpuGroupState& standard(ThreadGroup group) const noexcept {
        return *groups_[static_cast<std::size_t>(group)];
    }

    /// One collector's part of `gc_mutator`.
    [[nodiscard]] CpuAccount& mutators_of(CollectorKind kind) noexcept {
        return mutators_[static_cast<std::size_t>(kind)];
    }

    /// Throws Error for a bad name, or one group too many.
    [[nodiscard]] CpuGroupState& find_or_add(std::string_view name);

    /// The group that a thread has joined, or is charging from a scope; one that does GC work if there are
    /// two.
    [[nodiscard]] const CpuGroupState* group_of(clockid_t clock) const noexcept {
        const CpuGroupState* found = nullptr;
        for (const auto& group : all()) {
            if (group->contains(clock) && (found == nullptr || group->does_gc_work)) {
                found = group.get();
            }
        }
        return found;
    }

    [[nodiscard]] std::chrono::nanoseconds gc_cpu_time() const noexcept;

private:
    [[nodiscard]] std::span<const std::unique_ptr<CpuGroupState>> all() const noexcept {
        return std::span{groups_}.first(size_);
    }

    NameSpace names_;
    std::array<CpuAccount, collector_kinds> mutators_;
    std::array<std::unique_ptr<CpuGroupState>, 64> groups_;
    std::atomic<std::size_t> size_{0};
    std::chrono::nanoseconds gc_groups_reading_{};
    std::chrono::nanoseconds gc_reading_{};
};

/// Publishes a CPU time that `reading` holds at each tick, unless the kernel hides threads' CPU clocks.
void publish_cpu_time(const NameSpace& names, std::string_view name, const std::chrono::nanoseconds& reading);

}  // namespace perfdata::detail
