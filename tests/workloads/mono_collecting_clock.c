/* A Mono profiler that knows nothing of perfdata. After each pause it prints the nanoseconds of CPU time that
 * the collecting thread used in it. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): asks for clock_gettime */
#include <mono/metadata/profiler.h>
#include <stdio.h>
#include <time.h>

static long long at_stop;

static void on_event(MonoProfiler* profiler, MonoProfilerGCEvent event, uint32_t generation,
                     mono_bool is_serial) {
    (void)profiler, (void)generation, (void)is_serial;
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    const long long now = time.tv_sec * 1000000000LL + time.tv_nsec;
    if (event == MONO_GC_EVENT_PRE_STOP_WORLD) {
        at_stop = now;
    } else if (event == MONO_GC_EVENT_POST_START_WORLD_UNLOCKED) {
        printf("collecting %lld\n", now - at_stop);
    }
}

// NOLINTNEXTLINE(misc-use-internal-linkage): Mono looks it up
void mono_profiler_init_clock([[maybe_unused]] const char* description) {
    mono_profiler_set_gc_event_callback(mono_profiler_create(nullptr), on_event);
}
