#include "collectors/heap_state.hpp"

namespace perfdata::detail {

HeapState::HeapState(MonitorState& monitor, PauseLog* log)
    : collectors{{{monitor, *this, 0},
                  {monitor, *this, 1},
                  {monitor, *this, 2},
                  {monitor, *this, 3},
                  {monitor, *this, undecided}}},
      log_{log} {}

void HeapState::abandon_held_pauses() noexcept {
    for (CollectorState& collector : collectors) {
        collector.abandon_held_pause();
    }
}

void HeapState::release() noexcept {
    abandon_held_pauses();
    for (CollectorState& collector : collectors) {
        collector.end_held(Activity::concurrent_phase);
    }
    sizes.clear();
    is_in_use = false;
}

void HeapState::enter_child(Totals totals) noexcept {
    for (CollectorState& collector : collectors) {
        collector.enter_child();
    }
    ledger.update([&](Ledger& inherited) {
        inherited = totals == Totals::from_zero ? Ledger{} : inherited;
        inherited.abandon_all();
    });
    if (totals == Totals::from_zero) {
        sizes.allocated = 0;
    }
}

}  // namespace perfdata::detail
