// A threaded libgc program that knows nothing of perfdata.
#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <dlfcn.h>
#include <gc/gc.h>

#include "tests/workloads/host/subject.hpp"

namespace {

std::int64_t uncounted = 0;
int own_events = 0;

void count_event(GC_EventType event) { own_events += event == GC_EVENT_RECLAIM_END ? 1 : 0; }

}  // namespace

void subject::start() {
    GC_set_handle_fork(1);
    GC_INIT();
}

void subject::collect() { GC_gcollect(); }

std::int64_t subject::collections() { return static_cast<std::int64_t>(GC_get_gc_no()) - uncounted; }

void subject::continue_in_child() { uncounted = static_cast<std::int64_t>(GC_get_gc_no()); }

std::string subject::answer(const std::string& command, int number) {
    if (command == "set-handler") {
        const bool was_unset = GC_get_on_collection_event() == nullptr;
        GC_set_on_collection_event(count_event);
        return was_unset && GC_get_on_collection_event() == count_event ? "ok" : "another handler shows";
    }
    if (command == "abandon") {
        // Gives up the collection when it asks for the `number`th time whether to go on.
        static int patience = 0;
        patience = number;
        return std::to_string(GC_try_to_collect([] { return --patience <= 0 ? 1 : 0; }));
    }
    if (command == "grow") {
        // Allocates that many MiB without a collection.
        GC_disable();
        for (int done = 0; done < number; ++done) {
            GC_malloc_atomic_ignore_off_page(std::size_t{1} << 20U);
        }
        GC_enable();
        return std::to_string(GC_get_heap_size());
    }
    if (command == "evict") {
        void* setter = ::dlsym(::dlopen("libgc.so.1", RTLD_LAZY), "GC_set_on_collection_event");
        reinterpret_cast<decltype(&GC_set_on_collection_event)>(setter)(count_event);
    }
    return std::to_string(own_events);
}
