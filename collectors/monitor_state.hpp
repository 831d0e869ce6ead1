#pragma once

#include <perfdata/region.hpp>

#include <array>
#include <atomic>
#include <deque>

#include "collectors/collector_totals.hpp"
#include "collectors/cpu_groups.hpp"
#include "collectors/heap_state.hpp"
#include "collectors/readings.hpp"
#include "collectors/spaces.hpp"
#include "collectors/timeline.hpp"

namespace perfdata::detail {

/// All that a GcMonitor and its handles share.
struct MonitorState {
    explicit MonitorState(const Region& region);

    /// Takes the readings that the counters of one tick show.
    void prepare_tick();

    /// In the child of a fork, drops what belonged to the parent's threads.
    void enter_child(Totals totals);

    /// A state for a thread's heap: one that has been released, or else a new one.
    [[nodiscard]] HeapState& take_heap();

    Readings readings;
    Timeline timeline;
    CpuGroups groups{readings};
    Spaces spaces{readings};
    std::array<CollectorTotals, collector_numbers> collectors{
        {{0, groups}, {1, groups}, {2, groups}, {3, groups}, {undecided, groups}}};
    HeapState main_heap{*this, &timeline.log};
    std::deque<HeapState> thread_heaps;  // guarded by the writer's lock
    std::array<std::atomic<bool>, 4> declared_caveats{};
};

}  // namespace perfdata::detail
