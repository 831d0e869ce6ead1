#include "jstat_like/runtimes/dotnet/gc_totals.hpp"

#include <algorithm>
#include <string>

namespace pdstat::dotnet {
namespace {

/// The total moves only when a pause ends. A background collection's pauses do not set the time of the end,
/// so while one runs, only those of the blocking collections within it can be timed.
std::optional<Microseconds> pause_so_far(const GcState& state, std::optional<Microseconds> now) {
    if (!state.is_in_pause() || (state.background_is_running && !state.has_unrecorded_collection())) {
        return Microseconds{};
    }
    if (!state.clocks || !now) {
        return std::nullopt;
    }
    const auto& [start, end, collector_start] = *state.clocks;
    return start > std::max(end, collector_start) ? std::max(*now - start, Microseconds{}) : Microseconds{};
}

}  // namespace

Stops GcTotals::stops(const GcState& state, std::optional<Microseconds> now) {
    const auto so_far = pause_so_far(state, now);
    // The sum dips for a moment between the end of a pause and its addition to the total.
    paused_ = std::max(paused_, state.pause_total + so_far.value_or(Microseconds{}));
    const Figure<Seconds> paused{paused_, so_far ? Bound::exact : Bound::lower};
    // While a background collection runs, the runtime now and then puts allocating threads to sleep.
    const bool has_hidden_delays = state.background_count > finished_backgrounds_;
    finished_backgrounds_ = state.background_count - (state.has_unfinished_background() ? 1 : 0);
    return {.paused = paused,
            .pause_in_progress = state.is_in_pause(),
            .stopped = paused,
            .has_hidden_delays = has_hidden_delays};
}

std::vector<Collections> GcTotals::collections(const GcState& state) {
    std::vector<Collections> all;
    for (std::size_t generation = 0; generation < generation_count; ++generation) {
        const std::int64_t older = generation + 1 < generation_count ? state.counts.at(generation + 1) : 0;
        std::int64_t& count = counts_.at(generation);
        count = std::max(count, state.counts.at(generation) - older);
        all.push_back({.name = std::string{pool_names.at(generation)}, .count = count});
    }
    return all;
}

RuntimeMemory GcTotals::memory(const GcState& state) {
    if (!state.is_writing_record() && state.last().number > 0) {
        take_sizes(state);
    }
    memory_.heap.max = state.limit;
    memory_.committed_is_as_of_last_gc = true;
    if (state.allocated) {
        // A collection takes back what the threads had been given and had not used.
        const Bytes before = memory_.allocated ? memory_.allocated->bytes.value : 0;
        memory_.allocated = Allocation{.bytes = {.value = std::max(before, *state.allocated)}};
    }
    return memory_;
}

void GcTotals::take_sizes(const GcState& state) {
    const GcRecord& last = state.last();
    memory_.heap.committed = plausible(last.committed);
    memory_.heap.used_after_gc = figure_of(plausible(last.heap_size));
    memory_.pools.clear();
    for (std::size_t pool = 0; pool < pool_count; ++pool) {
        memory_.pools.push_back(
            {.name = std::string{pool_names.at(pool)},
             .use = {.used_after_gc = figure_of(plausible(last.pools.at(pool).size_after))}});
    }
    if (const GcRecord& full = state.last_full(); full.number > live_number_) {
        live_number_ = full.number;
        ++memory_.live_readings;
        // A background collection keeps all that was allocated while it ran.
        memory_.live = figure_of(plausible(full.heap_size - full.heap_free),
                                 full.concurrent ? Bound::upper : Bound::exact);
    }
}

}  // namespace pdstat::dotnet
