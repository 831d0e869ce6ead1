// The collector's own variables at one moment, as they are.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "jstat_like/runtimes/dotnet/gc_addresses.hpp"
#include "jstat_like/runtimes/process_memory.hpp"
#include "jstat_like/sample/figure.hpp"

namespace pdstat::dotnet {

using Microseconds = std::chrono::microseconds;

/// The members are those of GcAddresses. No total is negative, or so large that a sum of them overflows.
struct GcState {
    struct Clocks {
        Microseconds suspension_start{}, collection_end{}, collector_start{};
    };

    Microseconds pause_total{};
    std::array<std::int64_t, generation_count> counts{};
    std::int64_t background_count = 0;
    std::array<GcRecord, record_count> records{};
    bool is_suspended = false, is_collecting = false;
    bool background_is_running = false, background_turn = false, background_ended_last = false;
    Bytes limit = 0;
    std::optional<Bytes> allocated{};
    std::optional<Clocks> clocks{};

    [[nodiscard]] bool is_in_pause() const { return is_suspended && is_collecting; }
    /// Whether a background collection may have taken its record without running yet. A young collection
    /// often comes between the two, in the same pause.
    [[nodiscard]] bool background_may_be_starting() const;
    [[nodiscard]] bool has_unfinished_background() const;
    /// The record of the latest background collection to start.
    [[nodiscard]] const GcRecord& newest_background() const;
    /// The records of the latest collections to end: a background one, a blocking one, a full one, and any.
    [[nodiscard]] const GcRecord& last_background() const;
    [[nodiscard]] const GcRecord& last_blocking() const;
    [[nodiscard]] const GcRecord& last_full() const;
    [[nodiscard]] const GcRecord& last() const;
    /// Whether a blocking collection has been counted but has no record yet.
    [[nodiscard]] bool has_unrecorded_collection() const;
    /// Whether a blocking collection is ending, so that its record may be half written.
    [[nodiscard]] bool is_writing_record() const;
};

/// A word of a record as a number, if it could be a size or a time.
[[nodiscard]] std::optional<std::int64_t> plausible(std::uint64_t word);

/// Reads the variables, usually in one system call.
class GcStateReader {
public:
    /// Fills all the pieces in order, or returns false.
    using Gather = std::function<bool(std::span<const ProcessMemory::Piece>)>;

    explicit GcStateReader(GcAddresses addresses);

    /// Nothing if the memory cannot be read, or never holds still. Throws Unsupported if what it holds makes
    /// no sense.
    [[nodiscard]] std::optional<GcState> read(const Gather& gather, bool with_allocated) const;

private:
    /// Neighbouring cells, which are read as one range.
    class Ranges {
    public:
        explicit Ranges(std::vector<Cell> cells);

        [[nodiscard]] std::size_t bytes() const { return bytes_; }
        /// Adds the pieces that fill `copy`, which must have that many bytes.
        void add_pieces(std::span<char> copy, std::vector<ProcessMemory::Piece>& pieces) const;
        /// Where one of the cells is in a copy.
        [[nodiscard]] std::span<const char> in(std::span<const char> copy, Cell cell) const;
        [[nodiscard]] std::uint64_t word(std::span<const char> copy, Cell cell) const;

    private:
        struct Range {
            Cell cell;
            std::size_t offset;
        };
        std::vector<Range> ranges_;
        std::size_t bytes_ = 0;
    };

    [[nodiscard]] GcState interpret(std::span<const char> copy) const;

    GcAddresses addresses_;
    std::vector<Cell> cells_;
    Ranges variables_, allocated_;
};

}  // namespace pdstat::dotnet
