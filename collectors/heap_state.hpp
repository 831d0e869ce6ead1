#pragma once

#include <array>
#include <atomic>
#include <optional>

#include "collectors/collector_state.hpp"
#include "collectors/heap_sizes.hpp"
#include "collectors/ledger.hpp"
#include "collectors/pause_log.hpp"
#include "perfdata/writer/atomic_record.hpp"

namespace perfdata::detail {

/// One heap. A monitor's heaps form a list that starts with the main one and only grows, so that any thread
/// can walk it. When a thread's heap ends, its state keeps its totals and waits to serve the next one.
class HeapState {
public:
    /// Only the main heap has a `log`.
    HeapState(MonitorState& monitor, PauseLog* log);

    /// Puts what Ledger::end() returned into the log, if this heap has one.
    void log(const std::optional<FinishedPause>& pause) const noexcept {
        if (pause && log_ != nullptr) {
            log_->record(*pause, sizes.updated_use());
        }
    }

    void abandon_held_pauses() noexcept;

    /// Ends a thread's heap.
    void release() noexcept;

    void enter_child(Totals totals) noexcept;

    AtomicRecord<Ledger> ledger;
    HeapSizes sizes;
    std::array<CollectorState, collector_numbers> collectors;
    std::atomic<bool> is_in_use{true};
    std::atomic<HeapState*> next{nullptr};

private:
    PauseLog* log_;
};

}  // namespace perfdata::detail
