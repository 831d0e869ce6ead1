#include <perfdata/perfdata.h>
#include <perfdata/gc.hpp>

#include "collectors/c_handles.hpp"
#include "perfdata/c_api/boundary.hpp"

namespace {

using namespace perfdata;
using namespace perfdata::c_api;

static_assert(static_cast<int>(Space::class_space) == PERFDATA_SPACE_CLASSES &&
              static_cast<int>(CollectorKind::other) == PERFDATA_COLLECTOR_OTHER &&
              static_cast<int>(Caveat::use_is_of_last_collection) == PERFDATA_USE_IS_OF_LAST_COLLECTION &&
              static_cast<int>(Caveat::heap_is_missing) == PERFDATA_HEAP_IS_MISSING &&
              pause_bucket_bounds.size() == PERFDATA_PAUSE_BUCKETS);

CollectorOptions options_of(const perfdata_collector_options& chosen) {
    const auto group_of = [](const perfdata_cpu_group* handle) {
        return handle != nullptr ? std::optional{handle->group} : std::nullopt;
    };
    return {group_of(chosen.pause_workers), group_of(chosen.concurrent_workers),
            chosen.count_by_hand ? Counting::by_hand : Counting::pauses};
}

}  // namespace

perfdata_status perfdata_publish_identity(perfdata_region* region, const perfdata_identity* identity) {
    return attempt([&] {
        const auto& [runtime, version, vendor, command, options] = *given(identity);
        publish_identity(given(region)->region,
                         {text_or_empty(runtime), text_or_empty(version), text_or_empty(vendor),
                          text_or_empty(command), text_or_empty(options)});
    });
}

perfdata_status perfdata_gc_create(perfdata_region* region, perfdata_gc** gc) {
    return attempt(gc, [&] { return given(region)->own<perfdata_gc>(region); });
}

perfdata_status perfdata_gc_set_name(perfdata_gc* gc, const char* name) {
    return attempt([&] { given(gc)->monitor.set_name(given(name)); });
}

perfdata_status perfdata_gc_declare(perfdata_gc* gc, perfdata_caveat caveat) {
    return attempt([&] { given(gc)->monitor.declare(static_cast<Caveat>(caveat)); });
}

perfdata_status perfdata_cpu_group_create(perfdata_gc* gc, const char* name, perfdata_cpu_group** group) {
    return attempt(
        group, [&] { return given(gc)->owner->own<perfdata_cpu_group>(gc->monitor.cpu_group(given(name))); });
}

bool perfdata_cpu_group_join(perfdata_cpu_group* group) { return group != nullptr && group->group.join(); }

bool perfdata_cpu_group_adopt(perfdata_cpu_group* group, int32_t thread_id) {
    return group != nullptr && group->group.adopt(thread_id);
}

perfdata_status perfdata_cpu_group_adopt_named(perfdata_cpu_group* group, const char* prefix) {
    return attempt([&] { given(group)->group.adopt_named(given(prefix)); });
}

int64_t perfdata_cpu_group_time(const perfdata_cpu_group* group) {
    return group != nullptr ? group->group.cpu_time().count() : 0;
}

perfdata_status perfdata_collector_create(perfdata_gc* gc, perfdata_collector_kind kind, const char* name,
                                          const perfdata_collector_options* options,
                                          perfdata_collector** collector) {
    return attempt(collector, [&] {
        const CollectorOptions chosen = options != nullptr ? options_of(*options) : CollectorOptions{};
        return given(gc)->owner->own<perfdata_collector>(
            gc->monitor.collector(static_cast<CollectorKind>(kind), given(name), chosen));
    });
}

void perfdata_pause_begin(perfdata_collector* collector, const char* cause) {
    if (collector != nullptr) {
        collector->collector.begin_pause(text_or_empty(cause));
    }
}

void perfdata_pause_end(perfdata_collector* collector) {
    if (collector != nullptr) {
        collector->collector.end_pause();
    }
}

void perfdata_concurrent_phase_begin(perfdata_collector* collector, const char* cause) {
    if (collector != nullptr) {
        collector->collector.begin_concurrent_phase(text_or_empty(cause));
    }
}

void perfdata_concurrent_phase_end(perfdata_collector* collector) {
    if (collector != nullptr) {
        collector->collector.end_concurrent_phase();
    }
}

void perfdata_count_collection(perfdata_collector* collector) {
    if (collector != nullptr) {
        collector->collector.count_collection();
    }
}

void perfdata_add_mutator_cpu_time(perfdata_collector* collector, int64_t used) {
    if (collector != nullptr) {
        collector->collector.add_mutator_cpu_time(std::chrono::nanoseconds{used});
    }
}

perfdata_collector_statistics perfdata_collector_read(const perfdata_collector* collector) {
    const CollectorStatistics now =
        collector != nullptr ? collector->collector.statistics() : CollectorStatistics{};
    return {now.invocations, now.pause_time.count(), now.cpu_time.count()};
}

perfdata_status perfdata_space_create(perfdata_gc* gc, perfdata_space_kind kind, size_t min_bytes,
                                      size_t max_bytes, perfdata_space** space) {
    return attempt(space, [&] {
        const auto limit = [](size_t bytes) { return bytes != 0 ? std::optional{bytes} : std::nullopt; };
        return given(gc)->owner->own<perfdata_space>(
            gc->monitor.space(static_cast<Space>(kind), {limit(min_bytes), limit(max_bytes)}));
    });
}

void perfdata_space_update(perfdata_space* space, size_t used_bytes, size_t capacity_bytes) {
    if (space != nullptr) {
        space->space.update(used_bytes, capacity_bytes);
    }
}

perfdata_pause_statistics perfdata_gc_pauses(const perfdata_gc* gc) {
    const PauseStatistics now = gc != nullptr ? gc->monitor.pauses() : PauseStatistics{};
    perfdata_pause_statistics result{
        now.total.count(), now.in_progress, now.count, now.finished.count(), now.longest.count(), {}, {}};
    for (std::size_t bucket = 0; bucket < pause_bucket_bounds.size(); ++bucket) {
        result.bounds[bucket] = std::chrono::nanoseconds{pause_bucket_bounds[bucket]}.count();
        result.at_most[bucket] = now.at_most[bucket];
    }
    return result;
}

int64_t perfdata_gc_total_pause_duration(const perfdata_gc* gc) {
    return gc != nullptr ? gc->monitor.total_pause_duration().count() : 0;
}

int64_t perfdata_gc_cpu_time(const perfdata_gc* gc) {
    return gc != nullptr ? gc->monitor.gc_cpu_time().count() : 0;
}
