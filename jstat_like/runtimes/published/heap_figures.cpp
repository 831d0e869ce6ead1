#include "jstat_like/runtimes/published/heap_figures.hpp"

#include <perfdata/collector.hpp>

#include <algorithm>
#include <utility>

#include "jstat_like/runtimes/published/region_clock.hpp"

namespace pdstat::published {
namespace {

namespace names = perfdata::names;

/// What the collectors' counters say together.
struct CollectorSums {
    explicit CollectorSums(const Counters& counters) {
        for (const names::CollectorNames& collector : names::collectors) {
            const auto count = counters.amount(collector.invocations);
            declared += count ? 1 : 0;
            has_collected = has_collected || count > 0;
            time += counters.time(collector.time).value_or(Seconds{});
            last_exit = std::max(last_exit, counters.time(collector.last_exit_time).value_or(Seconds{}));
        }
    }

    int declared = 0;
    bool has_collected = false;
    Seconds time{}, last_exit{};
};

/// For a runtime that reports its use only when a collection ends.
void date_use_to_last_collection(RuntimeMemory& memory, bool has_collected) {
    const auto move_use = [&](MemoryUse& use) {
        const MaybeFigure<Bytes> reported = std::exchange(use.used, std::nullopt);
        use.used_after_gc = has_collected ? reported : std::nullopt;
    };
    move_use(memory.heap);
    for (MemoryPool& pool : memory.pools) {
        if (pool.area == MemoryArea::heap) {
            move_use(pool.use);
        }
    }
}

/// For sums that leave out a heap.
void keep_only_lower_bounds(RuntimeMemory& memory) {
    const auto at_least = [](const MaybeFigure<Bytes>& figure) {
        return figure ? figure_of(value_of(figure), combined(figure->bound, Bound::lower)) : std::nullopt;
    };
    const auto weaken = [&](MemoryUse& use) {
        use = {.used = at_least(use.used), .used_after_gc = at_least(use.used_after_gc)};
    };
    weaken(memory.heap);
    for (MemoryPool& pool : memory.pools) {
        weaken(pool.use);
    }
    memory.live = at_least(memory.live);
}

}  // namespace

void HeapFigures::read(const Counters& counters, const PauseFollower& pauses, const Look& look,
                       RuntimeMemory& memory) {
    read_sizes(counters, pauses, memory);
    memory.allocated = read_allocation(counters, look);
    if (counters.amount(names::heap_is_missing) == 1) {
        keep_only_lower_bounds(memory);
    }
}

void HeapFigures::read_sizes(const Counters& counters, const PauseFollower& pauses, RuntimeMemory& memory) {
    spaces_.read(counters, memory);

    const Counters whole_life{counters.snapshot()};
    const CollectorSums collectors{whole_life};
    // The log knows only the main heap. The collectors' time is more than its pauses once another has
    // collected.
    const bool has_other_heaps = collectors.time > whole_life.time(names::pause_time).value_or(Seconds{}) +
                                                       std::chrono::microseconds{1};
    const Bound of_log = has_other_heaps ? Bound::lower : Bound::exact;
    memory.heap.used_after_gc = figure_of(pauses.after_pause, of_log);
    memory.live = figure_of(pauses.after_full_collection, of_log);
    memory.live_readings = pauses.full_collection_readings;

    if (counters.amount(names::used_is_as_of_last_collection) != 1) {
        return;
    }
    date_use_to_last_collection(memory, collectors.has_collected);
    const auto& full = names::collectors[static_cast<std::size_t>(perfdata::CollectorKind::full)];
    if (const auto count = counters.amount(full.invocations);
        count && collectors.declared == 1 && !memory.live) {
        // Every collection is a full one. A report that comes after the pause may hold garbage not yet swept.
        memory.live = figure_of(value_of(memory.heap.used_after_gc), Bound::upper);
        memory.live_readings = *count;
    }
}

std::optional<Allocation> HeapFigures::read_allocation(const Counters& counters, const Look& look) {
    const auto bytes = allocated_(counters.amount(names::heap_allocated));
    if (!bytes) {
        return std::nullopt;
    }
    if (counters.amount(names::allocation_is_lower_bound) == 1 ||
        counters.amount(names::heap_is_missing) == 1) {
        ++allocation_gaps_;
    }
    Allocation allocation{.bytes = {*bytes, allocation_gaps_}};
    if (counters.amount(names::used_is_as_of_last_collection) == 1) {
        if (!age_at_opening_) {
            const WallTime opened = wall_time_of({}, counters, look).value;
            age_at_opening_ = look.uptime ? *look.uptime - Seconds{look.wall_time - opened} : Seconds{};
        }
        allocation.as_of = std::max(*age_at_opening_ + CollectorSums{counters}.last_exit, Seconds{});
    }
    return allocation;
}

}  // namespace pdstat::published
