#include "collectors/collector_totals.hpp"

#include "perfdata/format/names.hpp"

namespace perfdata::detail {

void CollectorTotals::declare(Counting how, CpuGroupState& in_pauses, CpuGroupState& in_phases,
                              Readings& readings) {
    counting_ = how;
    in_phases.expect_work_between_pauses();
    concurrent_workers_ = &in_phases;
    pause_workers_ = &in_pauses;

    const names::CollectorNames& own = names::collectors.at(number);
    readings.publish_total(own.invocations, Units::events, tick_account_.invocations);
    readings.publish_total(own.time, tick_account_.pause_time);
    readings.publish_variable(own.last_entry_time, tick_account_.last_entry);
    readings.publish_variable(own.last_exit_time, tick_account_.last_exit);
    readings.publish_cpu_time(own.cpu_time, tick_cpu_time_);
}

std::chrono::nanoseconds CollectorTotals::cpu_time() noexcept {
    CpuGroupState* in_pauses = pause_workers_;
    if (in_pauses == nullptr) {
        return {};
    }
    std::chrono::nanoseconds time = mutators.total() + counted_elsewhere.total() + in_pauses->charged(number);
    if (CpuGroupState* in_phases = concurrent_workers_; in_phases != in_pauses) {
        time += in_phases->charged(number);
    }
    return std::chrono::nanoseconds{raise_to(highest_cpu_time_, time.count())};
}

void CollectorTotals::prepare_tick(const Ledger::Account& all_heaps) noexcept {
    tick_account_ = all_heaps;
    tick_cpu_time_ = cpu_time();
}

void CollectorTotals::enter_child(Totals totals) noexcept {
    counted_elsewhere.enter_child(totals);
    if (totals == Totals::from_zero) {
        highest_cpu_time_ = 0;
    }
}

}  // namespace perfdata::detail
