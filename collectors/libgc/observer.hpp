#pragma once

#include <perfdata/gc.hpp>

#include <chrono>
#include <cstddef>
#include <optional>

#include "collectors/libgc/libgc.hpp"

namespace perfdata::libgc {

/// Turns libgc's events into perfdata's hooks. libgc sends them one at a time, with its lock held, on the
/// thread that triggered the collection. They do not always come in pairs.
class Observer {
public:
    /// Does not wait for the file.
    Observer(const Functions& libgc, std::chrono::milliseconds period);

    void publish() const noexcept { region_.publish(); }

    void on_event(GC_EventType event) noexcept;

private:
    void charge_preparation() noexcept;
    void read_heap() noexcept;
    void adopt_markers(std::size_t running) noexcept;

    Functions libgc_;
    bool publishes_by_hand_;
    Region region_;
    GcMonitor monitor_{region_};
    CpuGroup markers_ = monitor_.cpu_group(ThreadGroup::gc_parallel_workers);
    Collector collector_ =
        monitor_.collector(CollectorKind::full, "Boehm mark-sweep",
                           {.concurrent_workers = markers_, .counting = Counting::by_hand});
    HeapSpace heap_ = monitor_.space(Space::old);
    std::size_t adopted_markers_ = 0;
    std::optional<std::chrono::nanoseconds> cpu_at_start_;
};

}  // namespace perfdata::libgc
