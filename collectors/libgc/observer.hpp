#pragma once

#include <perfdata/gc.hpp>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <limits>
#include <optional>

#include "collectors/libgc/libgc.hpp"
#include "collectors/libgc/markers.hpp"

namespace perfdata::libgc {

/// Turns libgc's events into perfdata's hooks. libgc sends them one at a time, with its lock held, on the
/// thread that triggered the collection. They do not always come in pairs.
class Observer {
public:
    /// Does not wait for the file.
    Observer(const Functions& libgc, AddressRange library, std::chrono::milliseconds period);

    void on_event(GC_EventType event) noexcept;

private:
    void charge_preparation() noexcept;
    void read_heap() noexcept;
    void adopt_unnamed_markers() noexcept;
    void prepare_tick();
    [[nodiscard]] const Region& with_tick_prepared();

    Functions libgc_;
    AddressRange library_;
    bool names_markers_;
    bool publishes_by_hand_;

    // Written by the events, and read by the ticks.
    std::atomic<std::size_t> used_bytes_{0};
    std::atomic<GC_word> last_collection_{std::numeric_limits<GC_word>::max() - 1};  // at first, unknown
    std::atomic<std::size_t> running_markers_{0};
    std::atomic<bool> is_complete_{false};  // the constructor has finished

    Region region_;
    GcMonitor monitor_{with_tick_prepared()};
    CpuGroup markers_ = monitor_.cpu_group(ThreadGroup::gc_parallel_workers);
    // The markers work only in pauses, so this collector is charged with all their time, even from before
    // they were found.
    Collector collector_ =
        monitor_.collector(CollectorKind::full, "Boehm mark-sweep", {.counting = Counting::by_hand});
    HeapSpace heap_ = monitor_.space(Space::old);
    std::size_t adopted_markers_ = 0;
    std::size_t searches_due_ = 0;
    std::optional<std::chrono::nanoseconds> cpu_at_start_;
};

}  // namespace perfdata::libgc
