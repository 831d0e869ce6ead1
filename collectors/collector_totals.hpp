#pragma once

#include <perfdata/collector.hpp>

#include <atomic>
#include <chrono>

#include "collectors/cpu_groups.hpp"
#include "collectors/ledger.hpp"
#include "collectors/readings.hpp"

namespace perfdata::detail {

/// What belongs to one collector whichever heap it works on: its workers, its CPU time and its counters.
class CollectorTotals {
public:
    CollectorTotals(CollectorNumber own_number, CpuGroups& groups)
        : number{own_number}, mutators{groups.mutators_of(own_number)} {}

    /// Fixes the options, and publishes all but the name.
    void declare(Counting how, CpuGroupState& in_pauses, CpuGroupState& in_phases, Readings& readings);

    /// Null until the collector is declared.
    [[nodiscard]] CpuGroupState* workers(Activity activity) const noexcept {
        return activity == Activity::pause ? pause_workers_ : concurrent_workers_;
    }

    [[nodiscard]] std::int64_t invocations_per_pause() const noexcept {
        return counting_ == Counting::pauses ? 1 : 0;
    }

    /// Whether one of its scopes is charging it with that thread's time.
    [[nodiscard]] bool is_charging(clockid_t clock) const noexcept {
        return mutators.count(clock) + counted_elsewhere.count(clock) > 0;
    }

    /// Never falls.
    [[nodiscard]] std::chrono::nanoseconds cpu_time() noexcept;

    /// `all_heaps` is the sum of its accounts.
    void prepare_tick(const Ledger::Account& all_heaps) noexcept;
    void enter_child(Totals totals) noexcept;

    const CollectorNumber number;
    CpuAccount& mutators;          // application threads inside its scopes
    CpuAccount counted_elsewhere;  // threads inside its scopes whose time a GC group counts already

private:
    Counting counting_ = Counting::by_hand;
    std::atomic<CpuGroupState*> pause_workers_{nullptr};
    std::atomic<CpuGroupState*> concurrent_workers_{nullptr};
    std::atomic<std::int64_t> highest_cpu_time_{0};
    Ledger::Account tick_account_{};
    std::chrono::nanoseconds tick_cpu_time_{};
};

}  // namespace perfdata::detail
