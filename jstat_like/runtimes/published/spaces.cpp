#include "jstat_like/runtimes/published/spaces.hpp"

#include <algorithm>

#include "jstat_like/runtimes/space_sizes.hpp"

namespace pdstat::published {
namespace {

namespace names = perfdata::names;

/// The spaces that jstat knows. One that is declared and has no size yet is a pool without figures.
void read_standard_spaces(const Counters& counters, std::vector<MemoryPool>& pools) {
    const auto add = [&](const std::optional<SpaceSizes>& sizes, const names::AreaNames& space,
                         std::string_view otherwise, MemoryArea area) {
        const std::string_view label = counters.text(space.name);
        if (sizes || !label.empty()) {
            const std::string_view name = label.empty() || area != MemoryArea::heap ? otherwise : label;
            pools.push_back({distinct_name(name, pools), area, sizes ? sizes->use() : MemoryUse{}});
        }
    };
    add(sizes_of(counters, names::eden), names::eden, "eden", MemoryArea::heap);
    add(survivor_in_use(counters), names::survivor0, "survivor", MemoryArea::heap);
    add(sizes_of(counters, names::old_space), names::old_space, "old", MemoryArea::heap);
    add(sizes_of(counters, names::metaspace), names::metaspace, "Metaspace", MemoryArea::non_heap);
    add(sizes_of(counters, names::class_space), names::class_space, "Compressed Class Space",
        MemoryArea::non_heap);
}

MemoryUse sum_of_pools(const std::vector<MemoryPool>& pools, MemoryArea area) {
    MemoryUse sum;
    for (const MemoryPool& pool : pools) {
        if (pool.area == area && !pool.use.used) {
            return {};
        }
        if (pool.area == area) {
            add_use(pool.use, sum);
        }
    }
    return sum;
}

}  // namespace

void Spaces::read(const Counters& counters, RuntimeMemory& memory) {
    if (entries_.changed(counters.snapshot())) {
        find_named(counters.snapshot());
    }
    if (named_.empty()) {
        read_standard_spaces(counters, memory.pools);
    } else {
        read_named(counters, memory.pools);
    }
    memory.heap = sum_of_pools(memory.pools, MemoryArea::heap);
    memory.non_heap = sum_of_pools(memory.pools, MemoryArea::non_heap);

    auto max = counters.limit(names::heap_max);
    if (!counters.amount(names::heap_max) && named_.empty() && memory.heap.committed) {
        max = max_of_generations(counters);
    }
    memory.heap.max = max ? std::max(max, memory.heap.committed) : std::nullopt;
}

void Spaces::find_named(const perfdata::Snapshot& snapshot) {
    constexpr std::size_t most_spaces = 64;
    constexpr std::string_view suffix = ".area";
    named_.clear();
    for (const perfdata::Entry entry : snapshot) {
        if (!entry.name.starts_with(names::named_space_prefix) || !entry.name.ends_with(suffix) ||
            entry.name.size() <= names::named_space_prefix.size() + suffix.size() ||
            named_.size() == most_spaces) {
            continue;
        }
        const std::string base{entry.name.substr(0, entry.name.size() - suffix.size())};
        const bool holds_classes = entry.text == "metaspace" || entry.text == "compressedclassspace";
        named_.push_back(
            {distinct_name(std::string_view{base}.substr(names::named_space_prefix.size()), named_),
             base + ".used", base + ".capacity", holds_classes ? MemoryArea::non_heap : MemoryArea::heap});
    }
}

void Spaces::read_named(const Counters& counters, std::vector<MemoryPool>& pools) const {
    // So many sizes of this bound add up without overflow.
    const auto size = [&](const std::string& name) {
        const auto bytes = counters.size(name);
        return bytes < Bytes{1} << 56 ? bytes : std::nullopt;
    };
    for (const Named& space : named_) {
        pools.push_back({space.name,
                         space.area,
                         {.used = figure_of(size(space.used)), .committed = size(space.capacity)}});
    }
}

}  // namespace pdstat::published
