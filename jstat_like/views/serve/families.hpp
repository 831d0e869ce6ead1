// The families that every process may have. Where the Prometheus Java client has a name, it is used.
#pragma once

#include <memory>

#include "jstat_like/views/serve/exposition.hpp"

namespace pdstat {

struct Families {
    explicit Families(Exposition& exposition);

    using Handle = std::shared_ptr<Family>;

    struct Memory {
        Handle used, committed, max;
    };

    Handle process_info, runtime_info, start_time, resident_memory, process_cpu, cpu_limit;
    Memory area, pool;
    Handle collections, collection_cpu, gc_cpu, group_cpu;
    Handle pause_total, pause_is_bound, pause_cpu, pause_histogram, longest_pause;
    Handle safepoint_time, safepoints, compilation_time;
    Handle classes_loaded, classes_unloaded, classes_current;
    Handle threads_current, threads_daemon, threads_peak, threads_started;
};

}  // namespace pdstat
