#include "jstat_like/views/serve/families.hpp"

namespace pdstat {

Families::Families(Exposition& exposition) {
    const auto counter = [&](const char* name, std::string_view help) {
        return exposition.family(name, MetricType::counter, help);
    };
    const auto gauge = [&](const char* name, std::string_view help) {
        return exposition.family(name, MetricType::gauge, help);
    };

    process_info =
        gauge("perfdata_process_info", "Who runs the process, on what runtime and in which container.");
    runtime_info = gauge("jvm_runtime_info", "The runtime's name, vendor and version.");
    start_time = gauge("process_start_time_seconds", "When the runtime started, since 1970.");
    resident_memory = gauge("process_resident_memory_bytes", "Resident memory.");
    process_cpu = counter("process_cpu_seconds_total", "User and system CPU time of all threads.");
    cpu_limit = gauge("process_cpu_limit_cores", "The least of the CPU affinity and the cgroup quotas.");

    area = {gauge("jvm_memory_used_bytes", "Memory in use. The nonheap area lacks the code cache."),
            gauge("jvm_memory_committed_bytes", "Memory committed. The nonheap area lacks the code cache."),
            gauge("jvm_memory_max_bytes", "The most that the area can grow to.")};
    pool = {gauge("jvm_memory_pool_used_bytes", "Memory in use in a pool."),
            gauge("jvm_memory_pool_committed_bytes", "Memory committed to a pool."),
            gauge("jvm_memory_pool_max_bytes", "The most that a pool can grow to.")};

    collections = exposition.family("jvm_gc_collection_seconds", MetricType::summary,
                                    "Collections of one kind, and their elapsed time.");
    collection_cpu =
        counter("jvm_gc_collection_cpu_seconds_total", "CPU time of the collections of one kind.");
    gc_cpu = counter("jvm_gc_cpu_seconds_total", "CPU time of all garbage collection work.");
    group_cpu =
        counter("jvm_thread_group_cpu_seconds_total", "CPU time of a group of the runtime's threads.");

    pause_total =
        counter("jvm_gc_pause_seconds_total", "Time for which the collector has stopped the world.");
    pause_is_bound =
        gauge("jvm_gc_pause_is_upper_bound", "1 if the pause total also holds other safepoints.");
    pause_cpu = counter("jvm_gc_pause_cpu_seconds_total", "An estimate of the CPU time used during pauses.");
    pause_histogram = exposition.family("jvm_gc_pause_duration_seconds", MetricType::histogram,
                                        "The lengths of finished pauses.");
    longest_pause = gauge("jvm_gc_pause_longest_seconds", "The longest finished pause.");

    safepoint_time =
        counter("jvm_safepoint_seconds_total", "Time at safepoints, the wait for threads included.");
    safepoints = counter("jvm_safepoints_total", "Safepoints, for the collector or not.");
    compilation_time = counter("jvm_compilation_time_seconds_total", "Elapsed time of JIT compilations.");

    classes_loaded = counter("jvm_classes_loaded_total", "Classes loaded.");
    classes_unloaded = counter("jvm_classes_unloaded_total", "Classes unloaded.");
    classes_current = gauge("jvm_classes_currently_loaded", "Classes loaded and not unloaded.");

    threads_current = gauge("jvm_threads_current", "Live Java threads.");
    threads_daemon = gauge("jvm_threads_daemon", "Live daemon threads.");
    threads_peak = gauge("jvm_threads_peak", "The most Java threads that have been live at once.");
    threads_started = counter("jvm_threads_started_total", "Java threads started.");
}

}  // namespace pdstat
