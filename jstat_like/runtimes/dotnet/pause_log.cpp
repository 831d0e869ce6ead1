#include "jstat_like/runtimes/dotnet/pause_log.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "jstat_like/runtimes/dotnet/gc_totals.hpp"

namespace pdstat::dotnet {
namespace {

constexpr std::size_t oldest_generation = generation_count - 1;

/// Whether the running background collection has taken over a record with pauses that we have not seen, so
/// that they cannot be told from its own until it ends.
bool has_mixed_record(const GcState& state, const GcState& before) {
    const std::int64_t seen_whole = before.background_count - (before.background_is_running ? 1 : 0);
    return state.background_is_running && state.background_count - seen_whole > 2;
}

/// Whether the background collection that is running has finished the first of its two pauses.
bool is_past_first_pause(const GcState& state) {
    return !state.is_suspended || state.has_unrecorded_collection() ||
           state.last_blocking().number > state.newest_background().number + 1;
}

std::int64_t blocking_pauses(const GcState& state) {
    const std::uint64_t recorded = std::max(state.last_blocking().number, state.newest_background().number);
    return std::max(static_cast<std::int64_t>(recorded), state.counts[0] - 1) - state.background_count;
}

/// The new pauses whose own lengths are still in the records. A background collection's record keeps its old
/// contents when it starts, so its second pause counts as new once that length changes. The length of its
/// first pause is not used, since each blocking collection that runs meanwhile overwrites it.
std::multimap<std::uint64_t, Pause> recorded_pauses(const GcState& state, const GcState& before) {
    std::multimap<std::uint64_t, Pause> pauses;
    Microseconds unexplained = state.pause_total - before.pause_total;
    const auto note = [&](std::uint64_t order, std::size_t generation, std::uint64_t word,
                          MaybeFigure<Bytes> heap) {
        if (const Microseconds length{plausible(word).value_or(0)}; length <= unexplained) {
            unexplained -= length;
            pauses.emplace(order, Pause{.collector = std::string{pool_names.at(generation)},
                                        .length = {length},
                                        .heap_after = heap});
        }
    };
    for (const RecordKind kind : {ephemeral, full_blocking}) {
        if (const GcRecord& record = state.records.at(kind); record.number > before.records.at(kind).number) {
            const auto heap = plausible(record.heap_size).value_or(0);
            note(record.number, record.generation, record.pauses[0], Figure{heap});
        }
    }
    for (const RecordKind kind : {first_background, second_background}) {
        if (const GcRecord& record = state.records.at(kind);
            record.pauses[1] != before.records.at(kind).pauses[1]) {
            // It may follow young collections that started later.
            const bool may_be_last =
                &record == &state.newest_background() && state.last_full().number <= record.number;
            note(may_be_last ? UINT64_MAX : record.number, oldest_generation, record.pauses[1], std::nullopt);
        }
    }
    return pauses;
}

}  // namespace

std::int64_t PauseLog::observe(const GcState& state, WallTime wall_time, std::optional<Microseconds> now) {
    if (state.is_writing_record() || state.background_may_be_starting() ||
        (before_ && has_mixed_record(state, *before_))) {
        return 0;
    }
    const std::optional<GcState> before = std::exchange(before_, state);
    Numbered pauses;
    if (before) {
        const std::int64_t earlier_background_pauses = background_pauses(*before);
        note_background_progress(state, *before);
        pauses = recorded_pauses(state, *before);
        add_rest(state, *before, background_pauses(state) - earlier_background_pauses, pauses);
    } else {
        pauses_of_running_ = is_past_first_pause(state) ? 1 : 0;
    }
    const bool is_in_young =
        before && state.counts[1] == before->counts[1] && state.counts[0] > before->counts[0];
    if (!state.background_is_running && (is_in_young || !state.has_unrecorded_collection())) {
        noted_older_ = state.counts[1];
    }

    // The collector keeps only the time at which its latest collection ended. That is the end of a pause only
    // if the collection was a blocking one.
    const bool has_end = state.clocks && now && !state.background_is_running &&
                         !state.background_ended_last && !state.has_unrecorded_collection();
    const WallTime end = has_end ? wall_time - (*now - state.clocks->collection_end) : wall_time;
    std::int64_t count = 0;
    for (auto& [number, pause] : pauses) {
        pause.end = {end, has_end && number == state.last_blocking().number ? Bound::exact : Bound::upper};
        count += pause.count;
        queue_.add(std::move(pause));
    }
    return count;
}

void PauseLog::note_background_progress(const GcState& state, const GcState& before) {
    if (state.background_count != before.background_count) {
        pauses_of_running_ = 0;
    }
    pauses_of_running_ = std::max<std::int64_t>(pauses_of_running_, is_past_first_pause(state) ? 1 : 0);
    const RecordKind kind = state.background_turn ? second_background : first_background;
    for (const std::size_t which : {0U, 1U}) {
        if (state.records.at(kind).pauses.at(which) != before.records.at(kind).pauses.at(which)) {
            pauses_of_running_ = std::max(pauses_of_running_, static_cast<std::int64_t>(which) + 1);
        }
    }
}

std::int64_t PauseLog::background_pauses(const GcState& state) const {
    return 2 * state.background_count - (state.background_is_running ? 2 - pauses_of_running_ : 0);
}

/// Adds the growth of the total that the recorded pauses do not explain.
void PauseLog::add_rest(const GcState& state, const GcState& before, std::int64_t new_background_pauses,
                        Numbered& pauses) const {
    Seconds rest = state.pause_total - before.pause_total;
    std::int64_t blocking = blocking_pauses(state) - blocking_pauses(before);
    std::int64_t background = new_background_pauses;
    for (const auto& [number, pause] : pauses) {
        rest -= pause.length.value;
        --(pause.heap_after ? blocking : background);
    }
    const Microseconds length = std::chrono::round<Microseconds>(rest);
    if (length <= Microseconds{}) {
        return;
    }
    const auto young = pauses.find(state.records[ephemeral].number);
    if (blocking + background <= 0 && young != pauses.end()) {
        // The runtime counts the last microseconds of a young pause apart while a background collection runs.
        young->second.length.value += length;
        return;
    }
    Pause missed{.length = {length}, .count = std::max<std::int64_t>(blocking + background, 1)};
    if (blocking <= 0 && background > 0) {
        missed.collector = pool_names[oldest_generation];
    } else if (state.counts[1] == noted_older_ && !state.background_is_running) {
        missed.collector = pool_names[0];
    }
    const std::uint64_t order = blocking <= 0 ? state.newest_background().number : 0;
    pauses.emplace_hint(pauses.lower_bound(order), order, std::move(missed));
}

}  // namespace pdstat::dotnet
