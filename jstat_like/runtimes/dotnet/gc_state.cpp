#include "jstat_like/runtimes/dotnet/gc_state.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "jstat_like/runtimes/unsupported.hpp"

namespace pdstat::dotnet {
namespace {

/// Cells that are no further apart are copied as one range, which costs less than two. A gap is shorter than
/// a page, so all of it is mapped.
constexpr std::uint64_t widest_gap = 1024;
constexpr int most_attempts = 4;

const GcRecord& later_of(const GcRecord& first, const GcRecord& second) {
    return std::ranges::max(second, first, {}, &GcRecord::number);
}

std::vector<Cell> variables_of(const GcAddresses& at) {
    std::vector cells{at.pause_total,           at.background_count, at.is_suspended,
                      at.is_collecting,         at.background_turn,  at.background_is_running,
                      at.background_ended_last, at.hard_limit,       at.physical_memory};
    cells.insert(cells.end(), at.counts.begin(), at.counts.end());
    for (const std::uint64_t record : at.records) {
        cells.push_back({record, sizeof(GcRecord)});
    }
    if (at.clocks) {
        cells.insert(cells.end(),
                     {at.clocks->suspension_start, at.clocks->collection_end, at.clocks->collector_start});
    }
    return cells;
}

void require_sense(bool condition) {
    if (!condition) {
        throw Unsupported{"the figures of its .NET collector make no sense"};
    }
}

std::int64_t sensible(std::uint64_t word) {
    const auto number = plausible(word);
    require_sense(number.has_value());
    return number.value_or(0);
}

}  // namespace

std::optional<std::int64_t> plausible(std::uint64_t word) {
    return word >> 52 == 0 ? std::optional{static_cast<std::int64_t>(word)} : std::nullopt;
}

bool GcState::background_may_be_starting() const {
    return is_in_pause() && !background_is_running && background_count > 0 &&
           std::cmp_greater_equal(newest_background().number, counts[0]);
}

bool GcState::has_unfinished_background() const {
    return background_is_running || background_may_be_starting();
}

const GcRecord& GcState::newest_background() const {
    return records[background_turn ? second_background : first_background];
}

const GcRecord& GcState::last_background() const {
    return records[background_turn != has_unfinished_background() ? second_background : first_background];
}

const GcRecord& GcState::last_blocking() const {
    return later_of(records[ephemeral], records[full_blocking]);
}
const GcRecord& GcState::last_full() const { return later_of(last_background(), records[full_blocking]); }

/// A background collection sets `background_ended_last` a moment before it stops running, and
/// last_background() is then still the one before it. That one may have turned into a blocking collection and
/// left its record unwritten, so it counts only if no blocking collection is known to have ended after it.
const GcRecord& GcState::last() const {
    const bool is_superseded = records[full_blocking].number >= last_background().number ||
                               (background_is_running && last_blocking().number > newest_background().number);
    return background_ended_last && !is_superseded ? last_background() : last_blocking();
}

bool GcState::has_unrecorded_collection() const {
    return std::cmp_greater(counts[0], later_of(last_blocking(), newest_background()).number);
}

bool GcState::is_writing_record() const {
    return is_in_pause() && std::cmp_greater_equal(last_blocking().number, counts[0]) &&
           (!clocks || clocks->collection_end >= clocks->suspension_start);
}

GcStateReader::Ranges::Ranges(std::vector<Cell> cells) {
    std::ranges::sort(cells, {}, &Cell::address);
    for (const Cell& cell : cells) {
        if (ranges_.empty() ||
            cell.address - ranges_.back().cell.address > ranges_.back().cell.bytes + widest_gap) {
            ranges_.push_back({cell, bytes_});
        }
        auto& [range, offset] = ranges_.back();
        range.bytes = std::max<std::size_t>(range.bytes, cell.address - range.address + cell.bytes);
        bytes_ = offset + range.bytes;
    }
}

void GcStateReader::Ranges::add_pieces(std::span<char> copy,
                                       std::vector<ProcessMemory::Piece>& pieces) const {
    for (const auto& [range, offset] : ranges_) {
        pieces.push_back({range.address, copy.subspan(offset, range.bytes)});
    }
}

std::span<const char> GcStateReader::Ranges::in(std::span<const char> copy, Cell cell) const {
    const auto after = std::ranges::upper_bound(ranges_, cell.address, {},
                                                [](const Range& one) { return one.cell.address; });
    const auto& [range, offset] = *std::prev(after);
    return copy.subspan(offset + (cell.address - range.address), cell.bytes);
}

std::uint64_t GcStateReader::Ranges::word(std::span<const char> copy, Cell cell) const {
    std::uint64_t value = 0;
    std::memcpy(&value, in(copy, cell).data(), cell.bytes);
    return value;
}

GcStateReader::GcStateReader(GcAddresses addresses)
    : addresses_{std::move(addresses)},
      cells_{variables_of(addresses_)},
      variables_{cells_},
      allocated_{addresses_.allocated} {}

/// The collector takes no lock for us, so the variables are copied twice, until both copies agree.
std::optional<GcState> GcStateReader::read(const Gather& gather, bool with_allocated) const {
    with_allocated = with_allocated && allocated_.bytes() > 0;
    std::vector<char> space(2 * variables_.bytes() + (with_allocated ? allocated_.bytes() : 0));
    const auto first = std::span{space}.first(variables_.bytes());
    const auto second = std::span{space}.subspan(first.size(), first.size());
    const auto counters = std::span{space}.subspan(2 * first.size());
    std::vector<ProcessMemory::Piece> pieces;
    variables_.add_pieces(first, pieces);
    variables_.add_pieces(second, pieces);
    if (with_allocated) {
        allocated_.add_pieces(counters, pieces);
    }
    const auto agrees = [&](Cell cell) {
        return std::ranges::equal(variables_.in(first, cell), variables_.in(second, cell));
    };
    for (int attempt = 0; attempt < most_attempts && gather(pieces); ++attempt) {
        if (!std::ranges::all_of(cells_, agrees)) {
            continue;
        }
        GcState state = interpret(first);
        if (with_allocated) {
            std::uint64_t sum = 0;
            for (const Cell& counter : addresses_.allocated) {
                sum += allocated_.word(counters, counter);
            }
            state.allocated = plausible(sum);
        }
        return state;
    }
    return std::nullopt;
}

GcState GcStateReader::interpret(std::span<const char> copy) const {
    const GcAddresses& at = addresses_;
    const auto number = [&](Cell cell) { return sensible(variables_.word(copy, cell)); };
    const auto flag = [&](Cell cell) { return variables_.word(copy, cell) != 0; };
    GcState state{.pause_total = Microseconds{number(at.pause_total)},
                  .counts = {number(at.counts[0]), number(at.counts[1]), number(at.counts[2])},
                  .background_count = number(at.background_count),
                  .is_suspended = flag(at.is_suspended),
                  .is_collecting = flag(at.is_collecting),
                  .background_is_running = flag(at.background_is_running),
                  .background_turn = flag(at.background_turn),
                  .background_ended_last = flag(at.background_ended_last),
                  .limit = number(flag(at.hard_limit) ? at.hard_limit : at.physical_memory)};
    if (at.clocks) {
        state.clocks = {.suspension_start = Microseconds{number(at.clocks->suspension_start)},
                        .collection_end = Microseconds{number(at.clocks->collection_end)},
                        .collector_start = Microseconds{number(at.clocks->collector_start)}};
    }
    // A collection gets its number, and a background one is counted, just before the generations' counts
    // rise. So the checks allow those to be a little ahead.
    require_sense(std::ranges::is_sorted(state.counts, std::greater{}) &&
                  state.background_count <= state.counts[2] + 1);
    for (std::size_t kind = 0; kind < record_count; ++kind) {
        GcRecord& record = state.records.at(kind);
        std::memcpy(&record, variables_.in(copy, {at.records.at(kind), sizeof record}).data(), sizeof record);
        require_sense(sensible(record.number) <= state.counts[0] + 2 && record.generation < generation_count);
    }
    return state;
}

}  // namespace pdstat::dotnet
