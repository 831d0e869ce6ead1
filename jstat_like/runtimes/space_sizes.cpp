#include "jstat_like/runtimes/space_sizes.hpp"

#include <utility>

namespace pdstat {

std::optional<SpaceSizes> sizes_of(const Counters& counters, const perfdata::names::AreaNames& space) {
    const auto used = counters.size(space.used);
    const auto committed = used ? counters.size(space.capacity) : std::nullopt;
    if (!used || !committed) {
        return std::nullopt;
    }
    return SpaceSizes{.used = *used, .committed = *committed, .max = counters.limit(space.max_capacity)};
}

std::optional<SpaceSizes> survivor_in_use(const Counters& counters) {
    const auto first = sizes_of(counters, perfdata::names::survivor0);
    const auto second = sizes_of(counters, perfdata::names::survivor1);
    if (!first || !second) {
        return first ? first : second;
    }
    SpaceSizes larger = std::pair{first->used, first->committed} > std::pair{second->used, second->committed}
                            ? *first
                            : *second;
    larger.used = first->used + second->used;
    return larger;
}

std::optional<Bytes> max_of_generations(const Counters& counters) {
    namespace names = perfdata::names;
    const auto old = counters.limit(names::old_generation.max_capacity);
    if (!sizes_of(counters, names::eden)) {
        return old;
    }
    const auto young = counters.limit(names::young_generation.max_capacity);
    if (!young || (!old && sizes_of(counters, names::old_space))) {
        return std::nullopt;
    }
    return old.value_or(0) + *young - counters.limit(names::survivor1.max_capacity).value_or(0);
}

void add_use(const MemoryUse& part, MemoryUse& whole) {
    if (part.used) {
        const Figure<Bytes> sum = whole.used.value_or(Figure<Bytes>{});
        whole.used = {sum.value + part.used->value, combined(sum.bound, part.used->bound)};
    }
    if (part.committed) {
        whole.committed = whole.committed.value_or(0) + *part.committed;
    }
}

}  // namespace pdstat
