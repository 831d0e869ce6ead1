#include "jstat_like/views/serve/metric_set.hpp"

#include <string>

namespace pdstat::serve {
namespace {

/// Makes the metrics whose names start alike.
struct MetricMaker {
    Exposition* exposition;
    std::string_view prefix;

    [[nodiscard]] Metric make(std::string_view name, MetricType type, std::string_view help) const {
        return {exposition->family(std::string{prefix}.append(name), type, help)};
    }
    [[nodiscard]] Metric counter(std::string_view name, std::string_view help) const {
        return make(name, MetricType::counter, help);
    }
    [[nodiscard]] Metric gauge(std::string_view name, std::string_view help) const {
        return make(name, MetricType::gauge, help);
    }
};

void name_process_metrics(MetricSet& set, const MetricMaker& process) {
    set.start_time = process.gauge("start_time_seconds", "When the runtime started, since 1970.");
    set.open_descriptors = process.gauge("open_fds", "Open file descriptors.");
    set.max_descriptors = process.gauge("max_fds", "The limit on open file descriptors.");

    set.resident = process.gauge("resident_memory_bytes", "Resident memory.");
    set.cgroup_memory = process.gauge("cgroup_memory_used_bytes",
                                      "What counts against the memory limit, less inactive file cache.");
    set.memory_limit = process.gauge("cgroup_memory_limit_bytes", "The least memory limit of its cgroups.");
    set.oom_kills =
        process.counter("cgroup_oom_kills_total", "Processes in its cgroup killed for lack of memory.");

    set.process_cpu = process.counter("cpu_seconds_total", "User and system CPU time of all threads.");
    set.cpu_limit = process.gauge("cpu_limit_cores", "The least of the CPU affinity and the cgroup quotas.");
    set.stopped = process.counter("stopped_seconds_total", "Time for which the application could not run.");
    set.saturation = process.counter(
        "saturation_seconds_total", "Its rate is the share of peak throughput that the process has reached.");
    set.starved = process.counter("cpu_starved_seconds_total",
                                  "Its rate is the share of the CPU limit waited for while others had it.");
    set.throttled =
        process.counter("cpu_throttled_seconds_total",
                        "Time for which its cgroup was held back at its quota, summed over CPUs.");
    set.quota_exhausted = process.counter("cpu_quota_exhausted_seconds_total",
                                          "The length of the periods in which its cgroup's quota ran out.");
}

void name_memory_metrics(MetricSet& set, const MetricMaker& runtime) {
    set.area = {
        runtime.gauge("memory_used_bytes", "Memory in use."),
        runtime.gauge("memory_committed_bytes", "Memory committed."),
        runtime.gauge("memory_max_bytes", "The most that the area can grow to."),
        runtime.gauge("memory_used_after_gc_bytes", "Memory in use when the latest collection ended.")};
    set.pool = {runtime.gauge("memory_pool_used_bytes", "Memory in use in a pool."),
                runtime.gauge("memory_pool_committed_bytes", "Memory committed to a pool."),
                runtime.gauge("memory_pool_max_bytes", "The most that a pool can grow to."),
                runtime.gauge("memory_pool_used_after_gc_bytes",
                              "Memory in use in a pool when the latest collection ended.")};
    set.live = runtime.gauge("memory_live_bytes", "What survived the latest collection of the whole heap.");
    set.live_readings = runtime.counter("memory_live_readings_total", "Readings of the live set.");
    set.allocated = runtime.counter("memory_allocated_bytes_total", "Bytes allocated on the heap.");
    set.promoted = runtime.counter("memory_promoted_bytes_total", "Bytes moved to the old generation.");
}

void name_gc_metrics(MetricSet& set, const MetricMaker& runtime) {
    const Metric collections = runtime.make("gc_collection_seconds", MetricType::summary,
                                            "Collections of one kind, and their elapsed time.");
    set.collection_count = {collections.family, "_count"};
    set.collection_time = {collections.family, "_sum"};
    set.collection_cpu =
        runtime.counter("gc_collection_cpu_seconds_total", "CPU time of the collections of one kind.");
    set.gc_cpu = runtime.counter("gc_cpu_seconds_total", "CPU time of all garbage collection work.");
    set.group_cpu =
        runtime.counter("thread_group_cpu_seconds_total", "CPU time of a group of the runtime's threads.");

    set.paused =
        runtime.counter("gc_pause_seconds_total", "Time for which the collector has stopped the world.");
    set.paused_is_bound =
        runtime.gauge("gc_pause_is_upper_bound", "1 if the pause total also holds other safepoints.");
    set.cpu_in_stops =
        runtime.counter("gc_pause_cpu_seconds_total", "An estimate of the CPU time used while stopped.");
    set.pause_lengths =
        runtime.make("gc_pause_duration_seconds", MetricType::histogram, "The lengths of finished pauses.");
    set.longest_pause = runtime.gauge("gc_pause_longest_seconds", "The longest finished pause.");
}

void name_java_metrics(MetricSet& set, const MetricMaker& jvm) {
    set.safepoint_time =
        jvm.counter("safepoint_seconds_total", "Time at safepoints, the wait for threads included.");
    set.reaching_safepoints =
        jvm.counter("time_to_safepoint_seconds_total", "Time spent waiting for threads to reach safepoints.");
    set.safepoints = jvm.counter("safepoints_total", "Safepoints, for the collector or not.");
    set.compilation_time = jvm.counter("compilation_time_seconds_total", "Elapsed time of JIT compilations.");

    set.classes_loaded = jvm.counter("classes_loaded_total", "Classes loaded.");
    set.classes_unloaded = jvm.counter("classes_unloaded_total", "Classes unloaded.");
    set.classes_current = jvm.gauge("classes_currently_loaded", "Classes loaded and not unloaded.");

    set.threads_current = jvm.gauge("threads_current", "Live Java threads.");
    set.threads_daemon = jvm.gauge("threads_daemon", "Live daemon threads.");
    set.threads_peak = jvm.gauge("threads_peak", "The most Java threads that have been live at once.");
    set.threads_started = jvm.counter("threads_started_total", "Java threads started.");

    set.area.used.is_exact_or_absent = set.pool.used.is_exact_or_absent = true;
}

void take_opentelemetry_names(MetricSet& set, const MetricMaker& dotnet) {
    set.pool_label = set.collection_label = "gc_heap_generation";
    set.collection_count = dotnet.counter("gc_collections_total", "Collections of one generation.");
    set.collection_time =
        dotnet.counter("gc_collection_seconds_total", "Elapsed time of the collections of one generation.");
    set.paused =
        dotnet.counter("gc_pause_time_seconds_total", "Time for which the collector has stopped the world.");
    set.allocated = dotnet.counter("gc_heap_total_allocated_bytes_total", "Bytes allocated on the heap.");
    set.pool.used_after_gc = dotnet.gauge("gc_last_collection_heap_size_bytes",
                                          "The size of a generation when the latest collection ended.");
    set.area.committed = dotnet.gauge("gc_last_collection_memory_committed_size_bytes",
                                      "Memory committed to the heap when the latest collection ended.");
    set.area.committed.has_no_key = true;
    set.working_set = dotnet.gauge("process_memory_working_set_bytes", "Resident memory.");
}

}  // namespace

MetricSet::MetricSet(Exposition& exposition, Platform platform) {
    const MetricMaker perfdata{&exposition, "perfdata_"};
    const MetricMaker runtime{&exposition, platform == Platform::dotnet ? "dotnet_" : "jvm_"};
    process_info =
        perfdata.gauge("process_info", "Who runs the process, on what runtime and in which container.");
    bound_info = perfdata.gauge("bound_info", "Names a series that is only a bound or an estimate.");
    runtime_info = runtime.gauge("runtime_info", "The runtime's name, vendor and version.");
    name_process_metrics(*this, {&exposition, "process_"});
    name_memory_metrics(*this, runtime);
    name_gc_metrics(*this, runtime);
    if (platform == Platform::jvm) {
        name_java_metrics(*this, runtime);
    } else if (platform == Platform::dotnet) {
        take_opentelemetry_names(*this, runtime);
    }
}

}  // namespace pdstat::serve
