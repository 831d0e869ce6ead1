#pragma once

#include <atomic>
#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "collectors/cpu_account.hpp"
#include "collectors/worker_meter.hpp"
#include "perfdata/writer/atomic_record.hpp"

namespace perfdata::detail {

/// One thread group: its CPU time, and the collectors that it works for. No function locks or allocates.
///
/// Its time is that of its members and visitors, less that of its absentees. A visitor is a thread that
/// counts here only while it is inside a scope. An absentee is a member whose time a scope sends elsewhere.
class CpuGroupState {
public:
    explicit CpuGroupState(std::string_view last_name, std::span<CpuAccount> visitors = {});

    /// Adds a thread for life, with the time that it has already used.
    [[nodiscard]] std::optional<CpuAccount::SlotNumber> admit(clockid_t clock) noexcept;

    /// Whether that thread's time is going to this group at present.
    [[nodiscard]] bool contains(clockid_t clock) const noexcept {
        std::size_t slots = members.count(clock);
        for (const CpuAccount& visitors : visitors_) {
            slots += visitors.count(clock);
        }
        return slots > 0 && slots > absentees.count(clock);
    }

    [[nodiscard]] bool was_used() const noexcept;

    /// All that its threads have used while their time went to this group.
    [[nodiscard]] std::chrono::nanoseconds used() noexcept { return metered() + used_before_joining(); }

    /// A collector's pause or phase starts or stops using the group.
    void begin_work(CollectorNumber collector) noexcept;
    void end_work(CollectorNumber collector) noexcept;
    /// Ends an undecided pause, and charges `collector` for it. With `undecided`, no collector is charged.
    void end_undecided_work(CollectorNumber collector) noexcept;

    /// From now on, a collector is charged only until its pause or phase ends. See WorkerMeter::end().
    void expect_work_between_pauses() noexcept;
    /// Stops charging the collector of a pause that has ended.
    void settle() noexcept;

    [[nodiscard]] bool is_working_for(CollectorNumber collector) const noexcept {
        return meter_.load().scopes[collector] > 0;
    }

    /// What `collector` has been charged up to now, or without one, what any has.
    [[nodiscard]] std::chrono::nanoseconds charged(std::optional<CollectorNumber> collector) noexcept;

    void enter_child(Totals totals) noexcept;

    const std::string name;
    const bool does_gc_work;
    CpuAccount members;
    CpuAccount absentees;

    std::atomic<std::int64_t> highest_total{0};  // keeps CpuGroups::total_of() from falling

    // Only ticks use these two.
    bool is_published = false;
    std::chrono::nanoseconds reading{};

private:
    /// The time that collectors can be charged with. It never falls.
    [[nodiscard]] std::chrono::nanoseconds metered() noexcept;
    [[nodiscard]] std::chrono::nanoseconds used_before_joining() const noexcept {
        return std::chrono::nanoseconds{used_before_joining_};
    }
    [[nodiscard]] auto reader() noexcept {
        return [this] { return metered(); };
    }

    std::span<CpuAccount> visitors_;
    std::atomic<bool> is_idle_between_pauses_;
    std::atomic<std::int64_t> used_before_joining_{0};
    std::atomic<std::int64_t> highest_metered_{0};
    AtomicRecord<WorkerMeter> meter_;
};

}  // namespace perfdata::detail
