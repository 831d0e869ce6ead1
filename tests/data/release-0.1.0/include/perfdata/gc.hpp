// What a runtime plugs in to publish its garbage collector's counters.
#pragma once

#include <perfdata/export.h>
#include <perfdata/collector.hpp>
#include <perfdata/cpu_group.hpp>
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

/// Publishes `sun.gc.*` and `sun.threads.*` in a Region, for as long as that is open.
///
/// The functions that make handles are for start-up: they lock, allocate and may throw Error. The handles
/// may outlive the monitor. The other functions are as safe as hooks, and give what a reader would see.
class PERFDATA_EXPORT GcMonitor {
public:
    /// Throws Error if the region already has a monitor.
    explicit GcMonitor(const Region& region);
    GcMonitor(const GcMonitor&) = delete;
    GcMonitor& operator=(const GcMonitor&) = delete;
    ~GcMonitor();

    /// Declares a collector. There can be one of each kind.
    [[nodiscard]] Collector collector(CollectorKind kind, std::string_view name,
                                      const CollectorOptions& options = {}) const;

    /// Declares a space. There can be one of each kind.
    [[nodiscard]] HeapSpace space(Space space, const SpaceLimits& limits = {}) const;

    /// A standard group.
    [[nodiscard]] CpuGroup cpu_group(ThreadGroup group) const;

    /// The group of that name, which has no dot; there can be 64 in all. One that starts with `gc_` counts
    /// as GC work.
    [[nodiscard]] CpuGroup cpu_group(std::string_view name) const;

    /// All stop-the-world time since the start, the pause in progress included. It never falls.
    [[nodiscard]] std::chrono::nanoseconds total_pause_duration() const noexcept;

    /// The count, longest and histogram of the pauses.
    [[nodiscard]] PauseStatistics pauses() const noexcept;

    /// All CPU time spent on GC since the start: `sun.gc.cpu_time`.
    [[nodiscard]] std::chrono::nanoseconds gc_cpu_time() const noexcept;

private:
    std::shared_ptr<detail::MonitorState> state_;
};

}  // namespace perfdata
