// The one value between reading and arithmetic. Sources make samples; analysis and views only look at them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "jstat_like/sample/application.hpp"
#include "jstat_like/sample/description.hpp"
#include "jstat_like/sample/figure.hpp"

namespace pdstat {

/// The CPU time of the threads that do one job.
struct GroupCpu {
    std::string name;
    MaybeFigure<Seconds> time{};
};

/// CPU time since the process started.
struct CpuTimes {
    std::optional<Seconds> process{};
    /// All of the collector's work.
    MaybeFigure<Seconds> gc{};
    /// Of the threads that do the work of pauses. Some of them work between pauses too.
    std::optional<Seconds> pause_workers{};
    std::vector<GroupCpu> groups{};
};

/// What CPU the kernel allows the process, and what it has kept from it.
struct Scheduling {
    /// On how many CPUs the process may run at once, which a quota does not lessen.
    std::optional<int> cpus{};
    /// In cores: the least of `cpus` and the quotas of its cgroups.
    std::optional<double> limit{};
    /// The time for which its threads were ready to run but had no CPU, summed over the threads. It holds
    /// what a hypervisor took from them too.
    std::optional<Tally<Seconds>> waited{};
    /// The time for which its CPUs have run any process, or another virtual machine in its place. Only its
    /// growth means anything.
    std::optional<Seconds> cpus_busy{};
    /// The time for which its cgroup was held back at its quota, summed over the CPUs.
    std::optional<Seconds> throttled{};
    /// The length of all the periods in which that quota ran out. Only its growth means anything.
    std::optional<Seconds> quota_exhausted{};
};

/// The time for which the application could not run. Each total holds a stop in progress, where that shows.
struct Stops {
    /// The collector's pauses.
    MaybeFigure<Seconds> paused{};
    std::optional<bool> pause_in_progress{};
    /// Every stop, the collector's or not, with the wait for threads to reach it.
    MaybeFigure<Seconds> stopped{};
    /// The time for which allocation has had to wait for a concurrent collector. Only its growth means
    /// anything. Nothing for a collector that never makes it wait.
    std::optional<Seconds> allocation_stalled{};
    /// Whether the collector is holding threads back in a way that no total shows.
    bool has_hidden_delays = false;
    /// A JVM's safepoints, and the part of `stopped` that it spent waiting for threads to reach them.
    std::optional<std::int64_t> safepoints{};
    std::optional<Seconds> reaching_safepoints{};
};

/// The sizes of the heap, or of another part of a runtime's memory.
struct MemoryUse {
    /// In use now.
    MaybeFigure<Bytes> used{};
    std::optional<Bytes> committed{};
    std::optional<Bytes> max{};
    /// In use when the latest collection ended.
    MaybeFigure<Bytes> used_after_gc{};
};

enum class MemoryArea : std::uint8_t { heap, non_heap };

/// A part of the heap or of the class metadata. A JVM's has the name of its management bean.
struct MemoryPool {
    std::string name;
    MemoryArea area = MemoryArea::heap;
    MemoryUse use{};
};

/// The bytes that the application has allocated.
struct Allocation {
    Tally<Bytes> bytes{};
    /// For a total that moves only at collections: the uptime at which it last did.
    std::optional<Seconds> as_of{};
};

/// The runtime's memory.
struct RuntimeMemory {
    MemoryUse heap{};
    MemoryUse non_heap{};
    std::vector<MemoryPool> pools{};
    /// Whether the heap's committed size is that of when the latest collection ended.
    bool committed_is_as_of_last_gc = false;
    /// What survived the latest collection that covered the whole heap.
    MaybeFigure<Bytes> live{};
    /// How many readings of `live` there have been, so that a new one can be told from the last.
    std::int64_t live_readings = 0;
    std::optional<Allocation> allocated{};
    /// The bytes that have moved to the old generation.
    MaybeFigure<Bytes> promoted{};

    /// The heap's committed size now.
    [[nodiscard]] MaybeFigure<Bytes> heap_committed() const {
        return figure_of(heap.committed, committed_is_as_of_last_gc ? Bound::estimate : Bound::exact);
    }
};

/// What the kernel counts of the process and of its cgroup, other than CPU.
struct Resources {
    std::optional<Bytes> resident{};
    /// The least limit of the cgroup and its ancestors. Nothing if there is none.
    std::optional<Bytes> memory_limit{};
    /// What counts against that limit, less the file cache that the kernel would drop first.
    std::optional<Bytes> cgroup_memory{};
    std::optional<std::int64_t> oom_kills{};
    std::optional<std::int64_t> threads{};
    std::optional<std::int64_t> open_descriptors{}, max_descriptors{};
};

/// The finished collections of one kind. A JVM's have the name of their management bean.
struct Collections {
    std::string name;
    std::int64_t count = 0;
    std::optional<Seconds> time{};
    std::optional<Seconds> cpu{};
    /// False if the runtime's own API has no such count, so that its metric names must not be used.
    bool in_runtime_api = true;
};

enum class PauseKind : std::uint8_t { gc, safepoint };

/// A finished stop of the application, or several that could not be told apart.
struct Pause {
    PauseKind kind = PauseKind::gc;
    /// As in Collections. Empty for a safepoint, and for several that may be of different kinds.
    std::string collector{};
    std::string cause{};
    /// When it ended, or the last of them did.
    Figure<WallTime> end{};
    /// Of all of them together.
    Figure<Seconds> length{};
    std::int64_t count = 1;
    MaybeFigure<Bytes> heap_after{};
};

/// What a JVM counts besides its memory.
struct JavaActivity {
    std::optional<std::int64_t> classes_loaded{}, classes_unloaded{};
    std::optional<std::int64_t> threads{}, daemon_threads{}, peak_threads{}, started_threads{};
    std::optional<Seconds> compilation{};
};

/// One of a region's counters, as it is.
struct RawCounter {
    std::string name, value;
    bool is_text = false;
};

/// The raw totals of one process at one moment. No total is less than in an earlier sample with the same key.
/// A source leaves unknown the parts that it was not asked for.
struct Sample {
    ProcessKey key{};
    Description description{};
    WallTime time{};
    /// The process's age. Intervals are measured by it, since the wall clock may be set.
    std::optional<Seconds> uptime{};
    /// When the runtime finished starting.
    std::optional<WallTime> started{};
    /// Whether the process's publisher has stalled, which leaves all that it publishes unknown.
    bool stalled = false;

    CpuTimes cpu{};
    Scheduling scheduling{};
    Stops stops{};
    RuntimeMemory memory{};
    Resources resources{};
    std::vector<Collections> collections{};
    JavaActivity java{};

    /// The pauses that have ended since the sample before, oldest first. Nothing if they are not followed.
    std::optional<std::vector<Pause>> pauses{};
    /// Whether some of the collector's pauses show only as safepoints.
    bool gc_shows_as_safepoints = false;
    /// The lengths of all pauses so far and the longest, where the runtime itself keeps them.
    std::optional<Histogram> pause_lengths{};
    std::optional<Seconds> longest_pause{};

    /// Whether a recording has a gap before this sample, across which no total may be compared.
    bool follows_gap = false;

    // The rest is known only of a live process, and is never recorded.
    ApplicationFigures application{};
    std::shared_ptr<const Launch> launch{};
    /// Lists the region's counters by name. Empty if there is no region.
    std::function<std::vector<RawCounter>()> raw_counters{};
};

}  // namespace pdstat
