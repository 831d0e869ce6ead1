/* The C API: the writer, the GC hooks and the reader. The C++ headers give each contract in full.
 *
 * A function that can fail returns a perfdata_status and puts its result in its last argument, which is
 * NULL after a failure. Functions that change a value, and the hooks, cannot fail: they do nothing with a
 * NULL handle, never lock or allocate, and may be called from any thread, even with the world stopped.
 * Times are nanoseconds. */
#ifndef PERFDATA_PERFDATA_H
#define PERFDATA_PERFDATA_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this header is C */
#include <perfdata/cells.h>
#include <perfdata/export.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
/* C lets an enum hold any int, so C++ must too. */
#define PERFDATA_ENUM enum : int
#define PERFDATA_CELLS(handle) (reinterpret_cast<int64_t*>(handle))
#else
#define PERFDATA_ENUM enum
#define PERFDATA_CELLS(handle) \
    ((int64_t*)(void*)(handle)) /* NOLINT(bugprone-casting-through-void): for -Wcast-align */
#endif

/* The outcome of a call. */
typedef PERFDATA_ENUM{
    PERFDATA_OK = 0,
    PERFDATA_INVALID_ARGUMENT = 1,
    PERFDATA_DUPLICATE_NAME = 2,
    PERFDATA_NO_SUCH_PROCESS = 3,
    PERFDATA_NO_REGION = 4,
    PERFDATA_PERMISSION_DENIED = 5,
    PERFDATA_BAD_REGION = 6,
    PERFDATA_LIMIT_EXCEEDED = 7,
    PERFDATA_SYSTEM_ERROR = 8,
} perfdata_status;

/* One line on this thread's latest failure, valid until its next. */
PERFDATA_EXPORT const char* perfdata_error_message(void);

/* What a value measures. */
typedef PERFDATA_ENUM{
    PERFDATA_UNITS_NONE = 1,   PERFDATA_UNITS_BYTES = 2,  PERFDATA_UNITS_TICKS = 3,
    PERFDATA_UNITS_EVENTS = 4, PERFDATA_UNITS_STRING = 5, PERFDATA_UNITS_HERTZ = 6,
} perfdata_units;

/* How a value may change. */
typedef PERFDATA_ENUM{PERFDATA_CONSTANT = 1, PERFDATA_MONOTONIC = 2,
                      PERFDATA_VARIABLE = 3} perfdata_variability;

/* ---- The writer ---- */

/* This process's counters. It owns every handle that is made from it. */
typedef struct perfdata_region perfdata_region;
/* A total that only grows. */
typedef struct perfdata_counter perfdata_counter;
/* A number that may rise and fall. */
typedef struct perfdata_variable perfdata_variable;
/* A text that may change. */
typedef struct perfdata_string perfdata_string;

/* How many values fell into each of some ranges, and their sum. */
typedef struct perfdata_histogram perfdata_histogram;

/* How much a diagnostic matters. */
typedef PERFDATA_ENUM{PERFDATA_LOG_INFO = 1, PERFDATA_LOG_WARNING = 2} perfdata_log_level;

/* Zero in a field means its default. */
typedef struct {
    uint32_t period_ms;      /* 100 by default */
    bool threadless;         /* no thread: the host calls perfdata_region_publish() */
    bool open_in_background; /* leaves making the file to the first tick */
    size_t capacity_bytes;   /* 256 KiB by default */
    void (*log)(void* context, perfdata_log_level level, const char* message);
    void* log_context;
} perfdata_region_options;

/* Starts publishing. `options` may be NULL. Trouble with the file is no failure: see the region's status. */
PERFDATA_EXPORT perfdata_status perfdata_region_open(const perfdata_region_options* options,
                                                     perfdata_region** region);
/* Removes the file. The region's handles stay harmless to use until the process opens another region. */
PERFDATA_EXPORT void perfdata_region_close(perfdata_region* region);
/* Runs a tick now. It may wait on the file system. */
PERFDATA_EXPORT void perfdata_region_publish(perfdata_region* region);
/* In the child of a fork, carries on with the same values under the new pid. */
PERFDATA_EXPORT perfdata_status perfdata_region_reopen(perfdata_region* region);
/* The same, but counters, histograms and the GC hooks' totals start from zero. Every handle keeps working. */
PERFDATA_EXPORT perfdata_status perfdata_region_reopen_from_zero(perfdata_region* region);
/* PERFDATA_OK if every tool can read every value; PERFDATA_SYSTEM_ERROR without the file, and
 * PERFDATA_LIMIT_EXCEEDED if values do not fit. The error message names the cause. */
PERFDATA_EXPORT perfdata_status perfdata_region_status(perfdata_region* region);

/* Makes a counter. A name is parts joined by dots, with no space, `=` or control character. */
PERFDATA_EXPORT perfdata_status perfdata_counter_create(perfdata_region* region, const char* name,
                                                        perfdata_units units, perfdata_counter** counter);
/* Loses nothing. A negative amount is ignored. */
PERFDATA_EXPORT void perfdata_counter_add(perfdata_counter* counter, int64_t amount);
/* The total so far. */
PERFDATA_EXPORT int64_t perfdata_counter_value(const perfdata_counter* counter);

/* Makes a variable, at zero. */
PERFDATA_EXPORT perfdata_status perfdata_variable_create(perfdata_region* region, const char* name,
                                                         perfdata_units units, perfdata_variable** variable);
/* Replaces the value. */
PERFDATA_EXPORT void perfdata_variable_set(perfdata_variable* variable, int64_t value);
/* Moves the value up or down, atomically. */
PERFDATA_EXPORT void perfdata_variable_add(perfdata_variable* variable, int64_t change);
/* The latest value. */
PERFDATA_EXPORT int64_t perfdata_variable_value(const perfdata_variable* variable);

/* A call would cost more than these two do. The library has them too, for languages that bind by name. */
#ifndef PERFDATA_INLINE_API
#define PERFDATA_INLINE_API PERFDATA_INLINE
#endif
/* NOLINTBEGIN(misc-definitions-in-headers): only the library's own source defines their symbols */
PERFDATA_INLINE_API void perfdata_counter_add(perfdata_counter* counter, int64_t amount) {
    if (__builtin_expect(!counter, 0)) {
        return;
    }
    perfdata_detail_add(PERFDATA_CELLS(counter), amount);
}
PERFDATA_INLINE_API void perfdata_variable_set(perfdata_variable* variable, int64_t value) {
    if (__builtin_expect(!variable, 0)) {
        return;
    }
    __atomic_store_n(PERFDATA_CELLS(variable), value, __ATOMIC_RELAXED);
}
/* NOLINTEND(misc-definitions-in-headers) */

/* Makes an empty string with room for 1 to 1024 bytes. */
PERFDATA_EXPORT perfdata_status perfdata_string_create(perfdata_region* region, const char* name,
                                                       size_t max_bytes, perfdata_string** string);
/* Keeps what fits. */
PERFDATA_EXPORT void perfdata_string_set(perfdata_string* string, const char* text);

/* Makes a histogram with a bucket up to each of 1 to 63 rising bounds, and one for larger values. */
PERFDATA_EXPORT perfdata_status perfdata_histogram_create(perfdata_region* region, const char* name,
                                                          perfdata_units units, const int64_t* bounds,
                                                          size_t bound_count, perfdata_histogram** histogram);
/* Loses nothing. A negative value is ignored. */
PERFDATA_EXPORT void perfdata_histogram_record(perfdata_histogram* histogram, int64_t value);
/* The present moment, to pass to perfdata_timer_stop(). */
PERFDATA_EXPORT int64_t perfdata_timer_start(void);
/* Records the time since `started` in a histogram of ticks. */
PERFDATA_EXPORT void perfdata_timer_stop(perfdata_histogram* histogram, int64_t started);

/* Publishes a number that never changes. */
PERFDATA_EXPORT perfdata_status perfdata_constant_create(perfdata_region* region, const char* name,
                                                         perfdata_units units, int64_t value);
/* Publishes a text that never changes. */
PERFDATA_EXPORT perfdata_status perfdata_text_constant_create(perfdata_region* region, const char* name,
                                                              const char* text);
/* Publishes what `sample` returns. Each tick calls it, on the thread that publishes, until the close. */
PERFDATA_EXPORT perfdata_status perfdata_sampled_create(perfdata_region* region, const char* name,
                                                        perfdata_units units,
                                                        perfdata_variability variability,
                                                        int64_t (*sample)(void* context), void* context);

/* ---- The GC hooks ---- */

/* A runtime's `sun.gc.*` and `sun.threads.*` counters. */
typedef struct perfdata_gc perfdata_gc;
/* One collection algorithm. */
typedef struct perfdata_collector perfdata_collector;
/* One heap. Only the main heap's pauses count as time for which the process was stopped. */
typedef struct perfdata_heap perfdata_heap;
/* One part of a heap. */
typedef struct perfdata_space perfdata_space;
/* Threads whose CPU time is one total. */
typedef struct perfdata_cpu_group perfdata_cpu_group;

/* Who the process is. A field that is NULL is not published. */
typedef struct {
    const char* runtime;
    const char* version;
    const char* vendor;
    const char* command; /* the main class or script, then its arguments */
    const char* options; /* for `jps -v` */
} perfdata_identity;

/* Call it once. */
PERFDATA_EXPORT perfdata_status perfdata_publish_identity(perfdata_region* region,
                                                          const perfdata_identity* identity);

/* A region can have one. A runtime with several heaps calls perfdata_thread_heap_create(). */
PERFDATA_EXPORT perfdata_status perfdata_gc_create(perfdata_region* region, perfdata_gc** gc);
/* Names the garbage collector as a whole. Call it once. */
PERFDATA_EXPORT perfdata_status perfdata_gc_set_name(perfdata_gc* gc, const char* name);

/* What a runtime can say of its own figures. */
typedef PERFDATA_ENUM{
    PERFDATA_CPU_TIME_IS_LOWER_BOUND = 0,
    PERFDATA_ALLOCATION_IS_LOWER_BOUND = 1,
    PERFDATA_USE_IS_OF_LAST_COLLECTION = 2,
    PERFDATA_HEAP_IS_MISSING = 3,
} perfdata_caveat;

/* Has readers mark a figure wherever they show it. */
PERFDATA_EXPORT perfdata_status perfdata_gc_declare(perfdata_gc* gc, perfdata_caveat caveat);

/* The group of that name: "gc_parallel_workers", "gc_conc_mark", "gc_conc_refine", "gc_service", "vm",
 * "conc_dedup", "jit_compiler" or one of the runtime's own, which is GC work if it starts with "gc_". */
PERFDATA_EXPORT perfdata_status perfdata_cpu_group_create(perfdata_gc* gc, const char* name,
                                                          perfdata_cpu_group** group);
/* Adds the calling thread for life. False if it is in another group, or this one is full. */
PERFDATA_EXPORT bool perfdata_cpu_group_join(perfdata_cpu_group* group);
/* The same for another thread of this process, by its kernel id. */
PERFDATA_EXPORT bool perfdata_cpu_group_adopt(perfdata_cpu_group* group, int32_t thread_id);
/* Adopts the threads whose names start with a prefix of 1 to 15 bytes, later ones too. Call it at start-up.
 */
PERFDATA_EXPORT perfdata_status perfdata_cpu_group_adopt_named(perfdata_cpu_group* group, const char* prefix);
/* The total now, exited members included. */
PERFDATA_EXPORT int64_t perfdata_cpu_group_time(const perfdata_cpu_group* group);

/* jstat shows the first three as YGC, FGC and CGC. */
typedef PERFDATA_ENUM{
    PERFDATA_COLLECTOR_YOUNG = 0,
    PERFDATA_COLLECTOR_FULL = 1,
    PERFDATA_COLLECTOR_CONCURRENT = 2,
    PERFDATA_COLLECTOR_OTHER = 3,
} perfdata_collector_kind;

/* Zero in a field means its default. */
typedef struct {
    perfdata_cpu_group* pause_workers;      /* gc_parallel_workers by default */
    perfdata_cpu_group* concurrent_workers; /* gc_conc_mark by default */
    bool count_by_hand;                     /* perfdata_count_collection() counts, and pauses do not */
} perfdata_collector_options;

/* Declares a collector, one of each kind. `options` may be NULL. */
PERFDATA_EXPORT perfdata_status perfdata_collector_create(perfdata_gc* gc, perfdata_collector_kind kind,
                                                          const char* name,
                                                          const perfdata_collector_options* options,
                                                          perfdata_collector** collector);
/* Call it before stopping the first mutator. A second begin for the same collector is ignored. */
PERFDATA_EXPORT void perfdata_pause_begin(perfdata_collector* collector, const char* cause);
/* Ignored without a begin. */
PERFDATA_EXPORT void perfdata_pause_end(perfdata_collector* collector);
/* Begins work beside the application. A second begin for the same collector is ignored. */
PERFDATA_EXPORT void perfdata_concurrent_phase_begin(perfdata_collector* collector, const char* cause);
/* Ignored without a begin. */
PERFDATA_EXPORT void perfdata_concurrent_phase_end(perfdata_collector* collector);
/* Raises the count of a collector that counts by hand. */
PERFDATA_EXPORT void perfdata_count_collection(perfdata_collector* collector);
/* Adds GC work that an application thread did outside the hooks, and measured on its own CPU clock. */
PERFDATA_EXPORT void perfdata_add_mutator_cpu_time(perfdata_collector* collector, int64_t used);

/* A pause, phase or piece of work that the caller keeps, usually on its stack. Scopes may nest and overlap.
 * Each begin needs one perfdata_scope_end(), on the same thread. */
typedef struct {
    int64_t opaque[4];
} perfdata_scope;

/* A pause; call it before stopping the first mutator. */
PERFDATA_EXPORT void perfdata_scope_begin_pause(perfdata_scope* scope, perfdata_collector* collector,
                                                const char* cause);
/* Work beside the application. */
PERFDATA_EXPORT void perfdata_scope_begin_concurrent_phase(perfdata_scope* scope,
                                                           perfdata_collector* collector, const char* cause);
/* GC work on one application thread. */
PERFDATA_EXPORT void perfdata_scope_begin_assist(perfdata_scope* scope, perfdata_collector* collector);
/* Moves the calling thread's CPU time to a group, out of any that it is in. */
PERFDATA_EXPORT void perfdata_scope_begin_group(perfdata_scope* scope, perfdata_cpu_group* group);
/* A second end is ignored. */
PERFDATA_EXPORT void perfdata_scope_end(perfdata_scope* scope);

/* What readers see of one collector. */
typedef struct {
    int64_t invocations;
    int64_t pause_time;
    int64_t cpu_time;
} perfdata_collector_statistics;

/* The figures now. */
PERFDATA_EXPORT perfdata_collector_statistics perfdata_collector_read(const perfdata_collector* collector);

/* A heap without generations is PERFDATA_SPACE_OLD. */
typedef PERFDATA_ENUM{
    PERFDATA_SPACE_EDEN, PERFDATA_SPACE_SURVIVOR0, PERFDATA_SPACE_SURVIVOR1,
    PERFDATA_SPACE_OLD,  PERFDATA_SPACE_METASPACE, PERFDATA_SPACE_CLASSES,
} perfdata_space_kind;

/* Declares a space, one of each kind. A limit of zero is not published. */
PERFDATA_EXPORT perfdata_status perfdata_space_create(perfdata_gc* gc, perfdata_space_kind kind,
                                                      size_t min_bytes, size_t max_bytes,
                                                      perfdata_space** space);
/* Readers get the two figures of one call. */
PERFDATA_EXPORT void perfdata_space_update(perfdata_space* space, size_t used_bytes, size_t capacity_bytes);

/* The heap on which declared collectors and spaces act. Most runtimes have no other. */
PERFDATA_EXPORT perfdata_heap* perfdata_main_heap(perfdata_gc* gc);
/* Makes a further heap, whose pauses stop only the thread that uses it. */
PERFDATA_EXPORT perfdata_status perfdata_thread_heap_create(perfdata_gc* gc, perfdata_heap** heap);
/* Ends such a heap, and frees it with the handles made from it. Its collections stay in the totals. */
PERFDATA_EXPORT void perfdata_thread_heap_close(perfdata_heap* heap);
/* Makes a handle to a declared collector, whose hooks act on this heap. */
PERFDATA_EXPORT perfdata_status perfdata_heap_collector(perfdata_heap* heap,
                                                        const perfdata_collector* declared,
                                                        perfdata_collector** collector);
/* Declares a space with a name of its own, which has no dot. jstat counts it under `kind`. */
PERFDATA_EXPORT perfdata_status perfdata_heap_space(perfdata_heap* heap, perfdata_space_kind kind,
                                                    const char* name, perfdata_space** space);
/* Sets how large all of its spaces together may become. */
PERFDATA_EXPORT void perfdata_heap_set_max(perfdata_heap* heap, size_t bytes);
/* Adds to the total that the application has allocated. */
PERFDATA_EXPORT void perfdata_heap_add_allocated(perfdata_heap* heap, size_t bytes);
/* Begins a pause whose collector will be known only at its end. A second begin is ignored. */
PERFDATA_EXPORT void perfdata_heap_begin_pause(perfdata_heap* heap, const char* cause);
/* Ends that pause as one of `collector`. */
PERFDATA_EXPORT void perfdata_heap_end_pause(perfdata_heap* heap, const perfdata_collector* collector);
/* Gives up what perfdata_heap_begin_pause() or perfdata_pause_begin() began, when its end is lost. */
PERFDATA_EXPORT void perfdata_heap_abandon_pause(perfdata_heap* heap);

#define PERFDATA_PAUSE_BUCKETS 16

/* The main heap's pauses since the start. Those that overlap count as one. */
typedef struct {
    int64_t total; /* the pause in progress included */
    bool in_progress;
    int64_t count; /* of finished pauses, like all that follows */
    int64_t finished;
    int64_t longest;
    int64_t bounds[PERFDATA_PAUSE_BUCKETS];
    int64_t at_most[PERFDATA_PAUSE_BUCKETS]; /* how many were no longer than each bound */
} perfdata_pause_statistics;

/* The figures now. */
PERFDATA_EXPORT perfdata_pause_statistics perfdata_gc_pauses(const perfdata_gc* gc);
/* All stop-the-world time since the start, the pause in progress included. */
PERFDATA_EXPORT int64_t perfdata_gc_total_pause_duration(const perfdata_gc* gc);
/* All CPU time spent on GC since the start. */
PERFDATA_EXPORT int64_t perfdata_gc_cpu_time(const perfdata_gc* gc);

/* ---- The reader ---- */

/* Takes snapshots of one region, and holds the latest. It is for one thread at a time. */
typedef struct perfdata_reader perfdata_reader;

/* One value of a snapshot. Its strings are valid until the reader's next sample or its close. */
typedef struct {
    const char* name;
    perfdata_units units;
    perfdata_variability variability;
    bool supported;
    int64_t integer;
    const char* text; /* NULL for a number; not always followed by a NUL */
    size_t text_bytes;
} perfdata_entry;

/* How far a snapshot can be trusted. */
typedef PERFDATA_ENUM{
    PERFDATA_CURRENT,
    PERFDATA_STALLED, /* consistent but old */
    PERFDATA_TORN,    /* the publisher stopped in the middle of a tick */
} perfdata_freshness;

/* Finds the region of a live process, and takes a first snapshot. */
PERFDATA_EXPORT perfdata_status perfdata_reader_attach(int32_t pid, perfdata_reader** reader);
/* Opens a region file, live or saved, and takes a first snapshot. */
PERFDATA_EXPORT perfdata_status perfdata_reader_open(const char* path, perfdata_reader** reader);
/* Frees the reader. */
PERFDATA_EXPORT void perfdata_reader_close(perfdata_reader* reader);
/* Takes a new snapshot. After a failure the reader has no entries. */
PERFDATA_EXPORT perfdata_status perfdata_reader_sample(perfdata_reader* reader);
/* Whether the publisher was keeping up. PERFDATA_STALLED if there is no snapshot. */
PERFDATA_EXPORT perfdata_freshness perfdata_reader_freshness(const perfdata_reader* reader);
/* The summed sizes of the entries that did not fit into the region. */
PERFDATA_EXPORT size_t perfdata_reader_overflow_bytes(const perfdata_reader* reader);
/* Gives the entry at a position, counting from zero. False past the last. */
PERFDATA_EXPORT bool perfdata_reader_entry(const perfdata_reader* reader, size_t position,
                                           perfdata_entry* entry);
/* Gives the entry of that name. False if there is none. */
PERFDATA_EXPORT bool perfdata_reader_find(const perfdata_reader* reader, const char* name,
                                          perfdata_entry* entry);

#ifdef __cplusplus
}
#endif
#undef PERFDATA_CELLS
#undef PERFDATA_ENUM
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif
