#include "jstat_like/runtimes/hotspot/pools.hpp"

#include <algorithm>
#include <utility>

#include "jstat_like/runtimes/space_sizes.hpp"
#include "perfdata/format/table_names.hpp"
#include "perfdata/os/text.hpp"

namespace pdstat::hotspot {
namespace {

namespace names = perfdata::names;

/// Up to JDK 17, G1 adds a few words to each capacity so that none is zero.
Bytes without_padding(Bytes bytes) { return bytes - bytes % 64; }

void add_heap_pool(std::string_view name, const MemoryUse& use, RuntimeMemory& memory) {
    memory.pools.push_back({std::string{name}, MemoryArea::heap, use});
    add_use(use, memory.heap);
}

/// The beans give G1's young pools no maximum, and Parallel's one that follows their present split.
void adjust_to_beans(const Counters& counters, const Jvm& jvm, SpaceSizes& eden, SpaceSizes& survivor,
                     SpaceSizes& old) {
    if (jvm.has(GcFamily::g1)) {
        eden.max = survivor.max = std::nullopt;
        old.max = without_padding(old.max.value_or(0));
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
    // G1 keeps its counters up itself. For the others a sampler did, which went with the JVM's clock in
    // JDK 25.
    const bool are_sampled = jvm.has(GcFamily::g1) || counters.amount(names::uptime);
    const auto use_of = [&](const SpaceSizes& space, std::optional<Bytes> used_now) {
        MemoryUse use = space.use();
        use.used = used_now || !are_sampled ? figure_of(used_now) : use.used;
        use.used_after_gc = are_sampled ? std::nullopt : MaybeFigure<Bytes>{{space.used}};
        return use;
    };
    add_heap_pool(jvm.gc.eden, use_of(*eden, live.eden_used), memory);
    add_heap_pool(jvm.gc.survivor, use_of(*survivor, survivor->used), memory);
    add_heap_pool(jvm.gc.old, use_of(*old, live.old_used), memory);
    if (!are_sampled && !(live.eden_used && live.old_used)) {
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
    // With generations it has a bean for each, and still one counter.
    if (counters.text(names::vm_arguments).find("ShenandoahGCMode=generational") == std::string_view::npos) {
        memory.pools.push_back({std::string{jvm.gc.old}, MemoryArea::heap, use});
    }
}

/// The counter of Metaspace's maximum is the address space reserved so far, which is no limit.
std::optional<Bytes> max_metaspace(const Counters& counters) {
    constexpr std::string_view option = "-XX:MaxMetaspaceSize=";
    std::string_view options = counters.text(names::vm_arguments);
    const std::size_t at = options.rfind(option);
    // Options that were cut short may go on to set it again.
    if (at == std::string_view::npos || options.size() >= longest_text_counter) {
        return std::nullopt;
    }
    options.remove_prefix(at + option.size());
    std::string_view size = perfdata::os::take_until(options, ' ');
    const std::size_t unit =
        size.empty() ? std::string_view::npos : std::string_view{"kKmMgGtT"}.find(size.back());
    const std::size_t shift = unit == std::string_view::npos ? 0 : 10 * (unit / 2 + 1);
    size.remove_suffix(shift > 0 ? 1 : 0);
    const Bytes number = perfdata::os::parse_integer<Bytes>(size).value_or(0);
    return number > 0 && number < INT64_MAX >> shift ? std::optional{number << shift} : std::nullopt;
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

void MetadataPools::update(const Counters& counters, const StopClocks& clocks) {
    Marks marks{.used = counters.size(names::metaspace.used), .collections_ended = {}};
    for (const std::size_t index : {young_collector, full_collector}) {
        marks.collections_ended = std::max(marks.collections_ended,
                                           clocks.collectors.at(index).value_or(CollectorTimes{}).last_exit);
    }
    // At the first look, the classes loaded since the last collection are known only if that was just now.
    const auto before = std::exchange(marks_, marks);
    constexpr std::chrono::milliseconds just_now{250};
    if (before ? *before != marks
               : marks.collections_ended > Seconds{} && clocks.now - marks.collections_ended < just_now) {
        classes_at_collection_ = counters.amount(names::classes::loaded);
    }
}

void MetadataPools::read(const Counters& counters, const LiveSizes& live, RuntimeMemory& memory) const {
    // A class takes some 5 KiB.
    constexpr std::int64_t few_classes = 200;
    const auto classes = counters.amount(names::classes::loaded);
    const bool is_fresh =
        classes && classes_at_collection_ && *classes - *classes_at_collection_ <= few_classes;
    MemoryUse all{.used = figure_of(live.code_used), .committed = live.code_committed};
    const auto limit = max_metaspace(counters);
    bool has_metaspace = false;
    for (const names::AreaNames* area : {&names::metaspace, &names::class_space}) {
        const bool is_metaspace = area == &names::metaspace;
        // The counters are all zeros until the first collection.
        const SpaceSizes sizes = sizes_of(counters, *area).value_or(SpaceSizes{});
        MemoryUse use = is_fresh && sizes.committed > 0 ? sizes.use() : MemoryUse{};
        use.max = is_metaspace ? limit : sizes.max;
        // JDK 8 reserves more for classes than a limit on all metadata lets it use.
        use.max = limit && use.max > limit ? std::nullopt : use.max;
        use.used_after_gc = sizes.committed > 0 ? MaybeFigure<Bytes>{{sizes.used}} : std::nullopt;
        if (use.max || use.used_after_gc) {
            memory.pools.push_back(
                {is_metaspace ? "Metaspace" : "Compressed Class Space", MemoryArea::non_heap, use});
        }
        has_metaspace = has_metaspace || (is_metaspace && use.used);
        add_use(use, all);
    }
    if (has_metaspace && live.code_committed) {
        memory.non_heap = {.used = live.code_used ? all.used : std::nullopt, .committed = all.committed};
    }
}

}  // namespace pdstat::hotspot
