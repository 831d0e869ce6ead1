// The host's libgc. We do not link it: the program brings its own, or none.
#pragma once

// Without the second, gc.h renames dlopen and pthread_create to libgc's wrappers.
#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>

namespace perfdata::libgc {

/// The functions that we need. libgc has had them since 7.6, if it is built with threads. Without threads it
/// sends no event around its pauses either, and is not observed.
struct Functions {
    decltype(&GC_set_on_collection_event) set_on_collection_event;
    decltype(&GC_get_prof_stats_unsafe) get_prof_stats_unsafe;
    decltype(&GC_get_heap_size) get_heap_size;
    decltype(&GC_get_gc_no) get_gc_no;
    decltype(&GC_get_version) get_version;
    decltype(&GC_is_incremental_mode) is_incremental_mode;  // null before 8.0
};

}  // namespace perfdata::libgc
