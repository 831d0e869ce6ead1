#include "jstat_like/model/memory.hpp"

#include <algorithm>

namespace pdstat {
namespace {

namespace names = perfdata::names;

/// Reads the sizes of spaces and generations.
class Sizes {
public:
    Sizes(const Counters& counters, Collector collector) : counters_{&counters}, collector_{collector} {}

    [[nodiscard]] std::optional<MemoryUse> of(const names::AreaNames& space) const {
        const auto used = size(space.used);
        const auto committed = used ? size(space.capacity) : std::nullopt;
        if (!used || !committed) {
            return std::nullopt;
        }
        return MemoryUse{.used = *used, .committed = unpadded(*committed), .max = max_of(space)};
    }

    [[nodiscard]] std::optional<std::int64_t> max_of(const names::AreaNames& area) const {
        const std::int64_t max = unpadded(size(area.max_capacity).value_or(0));
        return max > 0 ? std::optional{max} : std::nullopt;
    }

private:
    /// No address space is larger, and a few such sizes add up without overflow.
    [[nodiscard]] std::optional<std::int64_t> size(std::string_view name) const {
        const auto bytes = counters_->amount(name);
        return bytes <= std::int64_t{1} << 57 ? bytes : std::nullopt;
    }

    /// Up to JDK 17, G1 adds a few words to each capacity so that none is zero.
    [[nodiscard]] std::int64_t unpadded(std::int64_t bytes) const {
        return collector_ == Collector::g1 ? bytes - bytes % 64 : bytes;
    }

    const Counters* counters_;
    Collector collector_;
};

/// Only one of the two is in use between collections, and the beans show that one.
std::optional<MemoryUse> survivor_in_use(const std::optional<MemoryUse>& first,
                                         const std::optional<MemoryUse>& second) {
    if (!first || !second) {
        return first ? first : second;
    }
    MemoryUse larger = std::pair{first->used, first->committed} > std::pair{second->used, second->committed}
                           ? *first
                           : *second;
    larger.used = first->used + second->used;
    return larger;
}

std::optional<std::int64_t> heap_max(const Sizes& sizes, Collector collector, bool has_young) {
    const auto old = sizes.max_of(names::old_generation);
    const bool generations_share_the_heap = collector == Collector::g1 || collector == Collector::zgc;
    if (!has_young || generations_share_the_heap) {
        return old;
    }
    const auto young = sizes.max_of(names::young_generation);
    if (!young || (!old && sizes.of(names::old_space))) {
        return std::nullopt;
    }
    return old.value_or(0) + *young - sizes.max_of(names::survivor1).value_or(0);
}

/// The beans give G1's young pools no maximum, and Parallel's one that follows their present split.
void bound_young_pools(const Sizes& sizes, Collector collector, MemoryUse& eden, MemoryUse& survivor) {
    if (collector == Collector::g1) {
        eden.max = survivor.max = std::nullopt;
    } else if (const auto young = sizes.max_of(names::young_generation);
               young && collector == Collector::parallel) {
        const auto committed = [&](const auto& space) {
            return sizes.of(space).value_or(MemoryUse{}).committed;
        };
        eden.max = *young - committed(names::survivor0) - committed(names::survivor1);
        survivor.max = survivor.committed;
    }
}

}  // namespace

void measure_memory(const Counters& counters, const CollectorTraits& collector, Metrics& metrics) {
    const Sizes sizes{counters, collector.family};
    auto eden = sizes.of(names::eden);
    auto survivor = survivor_in_use(sizes.of(names::survivor0), sizes.of(names::survivor1));
    if (eden && survivor) {
        bound_young_pools(sizes, collector.family, *eden, *survivor);
    }

    metrics.pools.clear();
    metrics.heap.reset();
    MemoryUse heap;
    const auto add_heap_pool = [&](const std::optional<MemoryUse>& use, std::string_view bean,
                                   const names::AreaNames& space, std::string_view otherwise) {
        if (use) {
            const auto name = bean.empty() ? counters.snapshot().text(space.name).value_or("") : bean;
            metrics.pools.push_back(
                {distinct_name(name.empty() ? otherwise : name, metrics.pools), MemoryArea::heap, *use});
            heap.used += use->used;
            heap.committed += use->committed;
        }
    };
    add_heap_pool(eden, collector.eden, names::eden, "eden");
    add_heap_pool(survivor, collector.survivor, names::survivor0, "survivor");
    add_heap_pool(sizes.of(names::old_space), collector.old, names::old_space, "old");
    if (!metrics.pools.empty()) {
        const auto max = heap_max(sizes, collector.family, eden.has_value());
        heap.max = max ? std::optional{std::max(*max, heap.committed)} : std::nullopt;
        metrics.heap = heap;
    }

    // These are all zeros until the first collection.
    if (auto use = sizes.of(names::metaspace); use && use->committed > 0) {
        use->max.reset();  // the counter is the address space reserved so far, which is no limit
        metrics.pools.push_back({distinct_name("Metaspace", metrics.pools), MemoryArea::non_heap, *use});
    }
    if (const auto use = sizes.of(names::class_space); use && use->committed > 0) {
        metrics.pools.push_back(
            {distinct_name("Compressed Class Space", metrics.pools), MemoryArea::non_heap, *use});
    }
}

}  // namespace pdstat
