// The names under which a process's figures are exported.
#pragma once

#include <memory>
#include <string_view>

#include "jstat_like/sample/description.hpp"
#include "jstat_like/views/serve/exposition.hpp"

namespace pdstat::serve {

/// Where one figure goes.
struct Metric {
    /// Null if the platform's conventions have no such metric.
    std::shared_ptr<Family> family{};
    /// For a part of a summary.
    std::string_view suffix{};
    /// Whether the name promises the value that the runtime's own client gives, so that a bound is left out.
    bool is_exact_or_absent = false;
    /// Whether the name has no label but those of the process.
    bool has_no_key = false;
};

/// The metrics of one platform. JVMs have the names of Prometheus's Java client, and .NET those of
/// OpenTelemetry, where there are any. Other runtimes have the JVM's.
struct MetricSet {
    MetricSet(Exposition& exposition, Platform platform);

    struct Memory {
        Metric used, committed, max, used_after_gc;
    };

    /// The labels that name a memory pool and a kind of collection.
    std::string_view pool_label = "pool", collection_label = "gc";

    Metric process_info, runtime_info, bound_info, start_time, open_descriptors, max_descriptors;
    Metric resident, working_set, cgroup_memory, memory_limit, oom_kills;
    Metric process_cpu, cpu_limit, gc_cpu, group_cpu;
    Metric saturation, starved, throttled, quota_exhausted;
    Memory area, pool;
    Metric live, live_readings, allocated, promoted;
    Metric collection_count, collection_time, collection_cpu;
    Metric stopped, paused, paused_is_bound, cpu_in_stops, pause_lengths, longest_pause;
    Metric safepoint_time, reaching_safepoints, safepoints, compilation_time;
    Metric classes_loaded, classes_unloaded, classes_current;
    Metric threads_current, threads_daemon, threads_peak, threads_started;
};

}  // namespace pdstat::serve
