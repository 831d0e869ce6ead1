#include "collectors/monitor_state.hpp"

#include <algorithm>

#include "perfdata/writer/process_state.hpp"

namespace perfdata::detail {
namespace {

/// What the ledgers of all heaps add up to.
struct LedgerSum {
    void add(const Ledger& ledger) noexcept {
        for (CollectorNumber number = 0; number < collector_kinds; ++number) {
            const Ledger::Account& part = ledger.accounts[number];
            Ledger::Account& sum = accounts[number];
            sum.invocations += part.invocations;
            sum.pause_time += part.pause_time;
            sum.last_entry = std::max(sum.last_entry, part.last_entry);
            sum.last_exit = std::max(sum.last_exit, part.last_exit);
        }
        cause = cause != CauseId::no_gc ? cause : ledger.cause();
        if (ledger.last_end > last_end) {
            last_end = ledger.last_end;
            last_cause = ledger.last_cause;
        }
    }

    std::array<Ledger::Account, collector_kinds> accounts{};
    CauseId cause = CauseId::no_gc;
    CauseId last_cause = CauseId::no_gc;
    std::chrono::nanoseconds last_end{};
};

}  // namespace

MonitorState::MonitorState(const Region& region) : readings{region}, timeline{region, readings} {}

void MonitorState::prepare_tick() {
    const Timeline::Reading main = timeline.read(main_heap.ledger);
    LedgerSum sum;
    sum.add(main.ledger);
    for (const HeapState* heap = main_heap.next; heap != nullptr; heap = heap->next) {
        sum.add(heap->ledger.load());
    }
    for (CollectorNumber number = 0; number < collector_kinds; ++number) {
        collectors[number].prepare_tick(sum.accounts[number]);
    }
    groups.prepare_tick();
    timeline.prepare_tick(main, sum.cause, sum.last_cause);
    spaces.prepare_tick(main_heap);
}

void MonitorState::enter_child(Totals totals) {
    groups.enter_child(totals);
    for (CollectorTotals& collector : collectors) {
        collector.enter_child(totals);
    }
    for (HeapState* heap = &main_heap; heap != nullptr; heap = heap->next) {
        heap->enter_child(totals);
    }
    timeline.log.enter_child(main_heap.ledger.load().finished_count);
    prepare_tick();
    readings.publish_inherited();
}

HeapState& MonitorState::take_heap() {
    const auto lock = lock_writer();
    for (HeapState& heap : thread_heaps) {
        if (!heap.is_in_use) {
            heap.is_in_use = true;
            return heap;
        }
    }
    HeapState& last = thread_heaps.empty() ? main_heap : thread_heaps.back();
    HeapState& added = thread_heaps.emplace_back(*this, nullptr);
    last.next = &added;
    return added;
}

}  // namespace perfdata::detail
