/* Publishes the collections of Mono's SGen collector through the C API. To build and run it:
 *
 *   cc -shared -fPIC profiler.c $(pkg-config --cflags mono-2 perfdata) $(pkg-config --libs perfdata) \
 *       -o libmono-profiler-perfdata.so
 *   LD_LIBRARY_PATH=. mono --profile=perfdata program.exe
 */
#include <mono/metadata/mono-gc.h>
#include <mono/metadata/profiler.h>
#include <perfdata/perfdata.h>
#include <stdio.h>

static const uint32_t nursery = 0;

static perfdata_heap* heap;
static perfdata_space* space;
static perfdata_collector *minor, *major, *concurrent;

/* SGen sends its events one at a time, with its lock held. */
static perfdata_collector* pause_owner;
static bool ends_phase;

/* A pause that holds several collections belongs to the greatest. */
static void claim_pause(perfdata_collector* collector) {
    if (pause_owner == NULL || pause_owner == minor || collector == major) {
        pause_owner = collector;
    }
}

static void on_collection_event(MonoProfiler* profiler, MonoProfilerGCEvent event, uint32_t generation,
                                mono_bool is_concurrent) {
    (void)profiler;
    /* Mono's header calls the last argument is_serial, but in these two events it says the opposite. */
    perfdata_collector* of_old_generation = is_concurrent ? concurrent : major;
    perfdata_collector* collector = generation == nursery ? minor : of_old_generation;
    switch (event) {
        case MONO_GC_EVENT_PRE_STOP_WORLD_LOCKED:
            /* The generation that a pause opens with is only a guess, so its collector is named at the end.
             */
            pause_owner = nullptr;
            ends_phase = false;
            perfdata_heap_begin_pause(heap, "Collection");
            break;
        case MONO_GC_EVENT_START:
            if (collector == concurrent) {
                perfdata_concurrent_phase_begin(concurrent, "Collection");
            }
            claim_pause(collector);
            break;
        case MONO_GC_EVENT_END:
            ends_phase = ends_phase || collector == concurrent;
            claim_pause(collector);
            perfdata_count_collection(collector);
            break;
        case MONO_GC_EVENT_POST_START_WORLD:
            if (pause_owner != NULL) {
                perfdata_heap_end_pause(heap, pause_owner);
            } else {
                /* The world was stopped for something other than a collection. */
                perfdata_heap_abandon_pause(heap);
            }
            if (ends_phase) {
                perfdata_concurrent_phase_end(concurrent);
            }
            break;
        case MONO_GC_EVENT_POST_START_WORLD_UNLOCKED:
            mono_gc_finalize_notify();
            break;
        default:
            break;
    }
}

/* Asking for the heap's size takes SGen's lock, so it would hang in the events above. It also needs a thread
 * that Mono knows, so it would abort in a sampled value's callback. The finalizer thread suits, and is woken
 * above. */
static void on_finalized(MonoProfiler* profiler) {
    (void)profiler;
    perfdata_space_update(space, (size_t)mono_gc_get_used_size(), (size_t)mono_gc_get_heap_size());
}

/* Mono calls this for --profile=perfdata. */
// NOLINTNEXTLINE(misc-use-internal-linkage)
void mono_profiler_init_perfdata([[maybe_unused]] const char* description) {
    const perfdata_identity identity = {.runtime = "Mono"};
    perfdata_collector_options options = {.count_by_hand = true};
    perfdata_region* region = nullptr;
    perfdata_gc* gc = nullptr;
    if (perfdata_region_open(nullptr, &region) || perfdata_publish_identity(region, &identity) ||
        perfdata_gc_create(region, &gc) || perfdata_gc_set_name(gc, "SGen") ||
        perfdata_gc_declare(gc, PERFDATA_USE_IS_OF_LAST_COLLECTION) ||
        perfdata_cpu_group_create(gc, "gc_workers", &options.concurrent_workers) ||
        perfdata_cpu_group_create(gc, "gc_workers", &options.pause_workers) ||
        perfdata_cpu_group_adopt_named(options.pause_workers, "SGen worker") ||
        perfdata_collector_create(gc, PERFDATA_COLLECTOR_YOUNG, "Minor", &options, &minor) ||
        perfdata_collector_create(gc, PERFDATA_COLLECTOR_FULL, "Major", &options, &major) ||
        perfdata_collector_create(gc, PERFDATA_COLLECTOR_CONCURRENT, "Concurrent major", &options,
                                  &concurrent) ||
        perfdata_space_create(gc, PERFDATA_SPACE_OLD, 0, 0, &space)) {
        (void)fprintf(stderr, "perfdata: %s\n", perfdata_error_message());
        return;
    }
    heap = perfdata_main_heap(gc);

    MonoProfilerHandle profiler = mono_profiler_create(nullptr);
    mono_profiler_set_gc_event_callback(profiler, on_collection_event);
    mono_profiler_set_gc_finalized_callback(profiler, on_finalized);
    mono_profiler_set_runtime_initialized_callback(profiler, on_finalized);
}
