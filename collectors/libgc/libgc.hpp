// The host's libgc. We do not link it: the program brings its own, or none.
#pragma once

// Without the second, gc.h renames dlopen and pthread_create to libgc's wrappers.
#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>

#include <optional>

namespace perfdata::libgc {

/// The functions that we need, which libgc has had since 7.6.
struct Functions {
    decltype(&GC_set_on_collection_event) set_on_collection_event;
    decltype(&GC_get_prof_stats_unsafe) get_prof_stats_unsafe;
    decltype(&GC_get_version) get_version;
    decltype(&GC_is_incremental_mode) is_incremental_mode;  // null before 8.0
};

/// libgc's own definition of a function, as the code at `caller` would find it if we were not loaded.
[[nodiscard]] void* find_symbol(const char* name, const void* caller) noexcept;

/// Nothing if the process has no libgc, or too old a one.
[[nodiscard]] std::optional<Functions> find_functions(const void* caller) noexcept;

}  // namespace perfdata::libgc
