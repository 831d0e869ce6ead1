#include <list>
#include <utility>

#include "collectors/c_handles.hpp"
#include "perfdata/c_api/boundary.hpp"

namespace {

using perfdata::c_api::attempt;
using perfdata::c_api::given;

template <typename Handle>
Handle* keep_in(std::list<Handle>& handles, Handle handle) {
    const auto lock = perfdata::detail::lock_writer();
    return &handles.emplace_back(std::move(handle));
}

}  // namespace

perfdata_heap* perfdata_main_heap(perfdata_gc* gc) { return gc != nullptr ? &gc->main_heap : nullptr; }

perfdata_status perfdata_thread_heap_create(perfdata_gc* gc, perfdata_heap** heap) {
    return attempt(heap,
                   [&] { return keep_in(given(gc)->thread_heaps, {gc, given(gc)->monitor.thread_heap()}); });
}

void perfdata_thread_heap_close(perfdata_heap* heap) {
    if (heap != nullptr) {
        const auto lock = perfdata::detail::lock_writer();
        heap->owner->thread_heaps.remove_if([&](const perfdata_heap& open) { return &open == heap; });
    }
}

perfdata_status perfdata_heap_collector(perfdata_heap* heap, const perfdata_collector* declared,
                                        perfdata_collector** collector) {
    return attempt(collector, [&] {
        return keep_in(given(heap)->collectors, {given(heap)->heap.collector(given(declared)->collector)});
    });
}

perfdata_status perfdata_heap_space(perfdata_heap* heap, perfdata_space_kind kind, const char* name,
                                    perfdata_space** space) {
    return attempt(space, [&] {
        return keep_in(given(heap)->spaces,
                       {given(heap)->heap.space(static_cast<perfdata::Space>(kind), given(name))});
    });
}

void perfdata_heap_set_max(perfdata_heap* heap, size_t bytes) {
    if (heap != nullptr) {
        heap->heap.set_max(bytes);
    }
}

void perfdata_heap_add_allocated(perfdata_heap* heap, size_t bytes) {
    if (heap != nullptr) {
        heap->heap.add_allocated(bytes);
    }
}

void perfdata_heap_begin_pause(perfdata_heap* heap, const char* cause) {
    if (heap != nullptr) {
        heap->heap.begin_pause(perfdata::c_api::text_or_empty(cause));
    }
}

void perfdata_heap_end_pause(perfdata_heap* heap, const perfdata_collector* collector) {
    if (heap != nullptr && collector != nullptr) {
        heap->heap.end_pause(collector->collector);
    }
}

void perfdata_heap_abandon_pause(perfdata_heap* heap) {
    if (heap != nullptr) {
        heap->heap.abandon_pause();
    }
}
