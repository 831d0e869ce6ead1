#include "jstat_like/runtimes/published/spaces.hpp"

#include <algorithm>

#include "jstat_like/runtimes/space_sizes.hpp"

namespace pdstat::published {

void read_spaces(const Counters& counters, RuntimeMemory& memory) {
    namespace names = perfdata::names;
    const auto add = [&](const std::optional<SpaceSizes>& sizes, std::string_view name,
                         std::string_view otherwise, MemoryArea area) {
        if (sizes) {
            memory.pools.push_back(
                {distinct_name(name.empty() ? otherwise : name, memory.pools), area, sizes->use()});
            add_use(sizes->use(), area == MemoryArea::heap ? memory.heap : memory.non_heap);
        }
    };
    const auto eden = sizes_of(counters, names::eden);
    add(eden, counters.text(names::eden.name), "eden", MemoryArea::heap);
    add(survivor_in_use(counters), counters.text(names::survivor0.name), "survivor", MemoryArea::heap);
    add(sizes_of(counters, names::old_space), counters.text(names::old_space.name), "old", MemoryArea::heap);
    if (const auto max = memory.heap.committed ? max_of_generations(counters) : std::nullopt) {
        memory.heap.max = std::max(max, memory.heap.committed);
    }
    add(sizes_of(counters, names::metaspace), "", "Metaspace", MemoryArea::non_heap);
    add(sizes_of(counters, names::class_space), "", "Compressed Class Space", MemoryArea::non_heap);
}

}  // namespace pdstat::published
