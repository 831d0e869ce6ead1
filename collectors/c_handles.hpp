// What the handles of the C API's GC hooks point to.
#pragma once

#include <perfdata/perfdata.h>
#include <perfdata/gc.hpp>

#include <list>

#include "perfdata/c_api/region_handle.hpp"

// NOLINTBEGIN(readability-identifier-naming): the C API's names
struct perfdata_collector {
    perfdata::Collector collector;
};

struct perfdata_space {
    perfdata::HeapSpace space;
};

struct perfdata_cpu_group {
    perfdata::CpuGroup group;
};

/// It owns the handles that are made from it, so that a runtime whose heaps come and go leaks nothing.
/// The writer's lock guards its lists.
struct perfdata_heap {
    perfdata_gc* owner;
    perfdata::Heap heap;
    std::list<perfdata_collector> collectors{};
    std::list<perfdata_space> spaces{};
};

struct perfdata_gc {
    explicit perfdata_gc(perfdata_region* region) : owner{region}, monitor{region->region} {}

    perfdata_region* owner;
    perfdata::GcMonitor monitor;
    perfdata_heap main_heap{this, monitor.main_heap()};
    std::list<perfdata_heap> thread_heaps;
};
// NOLINTEND(readability-identifier-naming)
