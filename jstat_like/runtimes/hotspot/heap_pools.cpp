#include "jstat_like/runtimes/hotspot/heap_pools.hpp"

#include <algorithm>

#include "jstat_like/runtimes/space_sizes.hpp"

namespace pdstat::hotspot {
namespace {

namespace names = perfdata::names;

/// Up to JDK 17, G1 adds a few words to each capacity so that none is zero.
Bytes without_padding(Bytes bytes) { return bytes - bytes % 64; }

void add_heap_pool(std::string_view name, const MemoryUse& use, RuntimeMemory& memory) {
    memory.pools.push_back({std::string{name}, MemoryArea::heap, use});
    add_use(use, memory.heap);
}

/// The management beans give G1's young pools no maximum. They give Parallel's young pools one that follows
/// the present sizes of the survivor spaces.
void adjust_to_beans(const Counters& counters, const Jvm& jvm, SpaceSizes& eden, SpaceSizes& survivor,
                     SpaceSizes& old) {
    if (jvm.has(GcFamily::g1)) {
        eden.max = survivor.max = std::nullopt;
        old.max = old.max ? std::optional{without_padding(*old.max)} : std::nullopt;
        for (SpaceSizes* space : {&eden, &survivor, &old}) {
            space->committed = without_padding(space->committed);
        }
    } else if (const auto young = counters.limit(names::young_generation.max_capacity);
               young && jvm.has(GcFamily::parallel)) {
        eden.max = *young - counters.size(names::survivor0.capacity).value_or(0) -
                   counters.size(names::survivor1.capacity).value_or(0);
        survivor.max = survivor.committed;
    }
}

void read_generations(const Counters& counters, const Jvm& jvm, const LiveSizes& live,
                      RuntimeMemory& memory) {
    auto eden = sizes_of(counters, names::eden);
    auto survivor = survivor_in_use(counters);
    auto old = sizes_of(counters, names::old_space);
    if (!eden || !survivor || !old) {
        return;
    }
    adjust_to_beans(counters, jvm, *eden, *survivor, *old);
    const bool are_fresh = has_fresh_heap_counters(counters, jvm);
    const auto use_of = [&](const SpaceSizes& space, std::optional<Bytes> used_now) {
        MemoryUse use = space.use();
        use.used = used_now || !are_fresh ? figure_of(used_now) : use.used;
        use.used_after_gc = are_fresh ? std::nullopt : MaybeFigure<Bytes>{{space.used}};
        return use;
    };
    add_heap_pool(jvm.gc.eden, use_of(*eden, live.eden_used), memory);
    add_heap_pool(jvm.gc.survivor, use_of(*survivor, survivor->used), memory);
    add_heap_pool(jvm.gc.old, use_of(*old, live.old_used), memory);
    if (!are_fresh && !(live.eden_used && live.old_used)) {
        memory.heap.used.reset();
    }
    memory.heap.max = jvm.has(GcFamily::g1) ? old->max : max_of_generations(counters);
}

/// ZGC's counters move only at its pauses, and its fields do not tell the generations apart.
void read_zgc_pools(const Counters& counters, const Jvm& jvm, const LiveSizes& live, RuntimeMemory& memory) {
    const auto max = counters.limit(names::old_generation.max_capacity);
    memory.heap = {.used = figure_of(live.heap_used), .committed = live.heap_committed, .max = max};
    if (jvm.gc.eden.empty()) {
        memory.pools.push_back({std::string{jvm.gc.old}, MemoryArea::heap, memory.heap});
    } else {
        for (const std::string_view generation : {jvm.gc.eden, jvm.gc.old}) {
            memory.pools.push_back({std::string{generation}, MemoryArea::heap, {.max = max}});
        }
    }
}

void read_single_space(const Counters& counters, const Jvm& jvm, RuntimeMemory& memory) {
    auto space = sizes_of(counters, names::old_space);
    if (!space) {
        return;
    }
    // Shenandoah gives its space the maximum for a capacity, and its generation what is committed.
    MemoryUse use = space->use();
    use.committed =
        jvm.has(GcFamily::shenandoah) ? counters.size(names::old_generation.capacity) : use.committed;
    memory.heap = use;
    // Generational Shenandoah has a bean for each generation but one counter for both, so it gets no pool.
    if (!counters.text(names::vm_arguments).contains("ShenandoahGCMode=generational")) {
        memory.pools.push_back({std::string{jvm.gc.old}, MemoryArea::heap, use});
    }
}

}  // namespace

void read_heap_pools(const Counters& counters, const Jvm& jvm, const LiveSizes& live, RuntimeMemory& memory) {
    if (jvm.has(GcFamily::zgc)) {
        read_zgc_pools(counters, jvm, live, memory);
    } else if (jvm.has(GcFamily::shenandoah) || jvm.has(GcFamily::epsilon)) {
        read_single_space(counters, jvm, memory);
    } else if (!jvm.has(GcFamily::unknown)) {
        read_generations(counters, jvm, live, memory);
    }
    if (memory.heap.max) {
        memory.heap.max = std::max(memory.heap.max, memory.heap.committed);
    }
}

}  // namespace pdstat::hotspot
