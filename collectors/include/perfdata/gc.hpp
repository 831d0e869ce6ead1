// What a runtime plugs in to publish its garbage collector's counters.
#pragma once

#include <perfdata/export.h>
#include <perfdata/collector.hpp>
#include <perfdata/cpu_group.hpp>
#include <perfdata/heap.hpp>
#include <perfdata/heap_space.hpp>
#include <perfdata/identity.hpp>
#include <perfdata/pause_statistics.hpp>
#include <perfdata/perfdata.hpp>

#include <chrono>
#include <memory>
#include <string_view>

namespace perfdata {

namespace detail {
struct MonitorState;
}

/// What a runtime can say of its own figures, so that readers do not take them for more than they are.
enum class Caveat {
    /// Some GC work reaches no hook and no GC group.
    cpu_time_is_lower_bound = 0,
    /// Some allocation does not reach Heap::add_allocated(), or does so late.
    allocation_is_lower_bound = 1,
    /// The spaces' use is reported only when a collection ends.
    use_is_of_last_collection = 2,
    /// Some thread has, or has had, a heap of its own that reaches no hook.
    heap_is_missing = 3,
};

/// Publishes `sun.gc.*` and `sun.threads.*` in a Region, for as long as that is open.
///
/// The functions that make handles are for start-up: they lock, allocate and may throw Error. The handles
/// may outlive the monitor. The other functions are as safe as hooks, and give what a reader would see.
class PERFDATA_EXPORT GcMonitor {
public:
    /// Throws Error if the region already has a monitor. A runtime with several heaps calls thread_heap().
    explicit GcMonitor(const Region& region);
    GcMonitor(const GcMonitor&) = delete;
    GcMonitor& operator=(const GcMonitor&) = delete;
    ~GcMonitor();

    /// Names the garbage collector as a whole, such as "SGen". Call it once.
    void set_name(std::string_view text) const;

    /// Has readers mark a figure wherever they show it.
    void declare(Caveat caveat) const;

    /// Declares a collector, whose hooks act on the main heap. There can be one of each kind.
    [[nodiscard]] Collector collector(CollectorKind kind, std::string_view name,
                                      const CollectorOptions& options = {}) const;

    /// Declares a space of the main heap. There can be one of each kind; Heap::space() allows more.
    [[nodiscard]] HeapSpace space(Space space, const SpaceLimits& limits = {}) const;

    /// The heap whose pauses stop the process's main work. Most runtimes have no other.
    [[nodiscard]] Heap main_heap() const noexcept;

    /// A further heap, whose pauses stop only the thread that uses it, such as a JavaScript worker's.
    /// It lasts as long as this handle, its copies and the handles made from it.
    [[nodiscard]] Heap thread_heap() const;

    /// A standard group.
    [[nodiscard]] CpuGroup cpu_group(ThreadGroup group) const;

    /// The group of that name, which has no dot; there can be 64 in all. One that starts with `gc_` counts
    /// as GC work.
    [[nodiscard]] CpuGroup cpu_group(std::string_view name) const;

    /// All stop-the-world time of the main heap since the start, the pause in progress included. It never
    /// falls.
    [[nodiscard]] std::chrono::nanoseconds total_pause_duration() const noexcept;

    /// The count, longest and histogram of the pauses.
    [[nodiscard]] PauseStatistics pauses() const noexcept;

    /// All CPU time spent on GC since the start: `sun.gc.cpu_time`.
    [[nodiscard]] std::chrono::nanoseconds gc_cpu_time() const noexcept;

private:
    std::shared_ptr<detail::MonitorState> state_;
};

}  // namespace perfdata
