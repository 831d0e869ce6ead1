#pragma once

#include <perfdata/name_space.hpp>

#include <array>
#include <atomic>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "collectors/causes.hpp"
#include "collectors/ledger.hpp"

namespace perfdata::detail {

/// The main heap's latest pauses. Hooks put them into a ring in private memory, and ticks write them out as
/// pages of text; docs/counters.md gives the format.
class PauseLog {
public:
    PauseLog(NameSpace names, const Causes& causes);

    /// Never locks or allocates.
    void record(const FinishedPause& pause, std::optional<std::int64_t> heap_after) noexcept;

    /// Writes out the new pauses, up to the one numbered `finished`.
    void prepare_tick(std::int64_t finished);

    /// Empties the log. The next pause has the number after `finished`.
    void enter_child(std::int64_t finished) noexcept;

private:
    static constexpr std::int64_t pauses_per_page = 16;
    static constexpr std::int64_t max_pages = 16;
    static constexpr std::int64_t ring_size = pauses_per_page * max_pages;
    static constexpr std::int64_t being_written = -1;
    static constexpr std::int64_t unknown_size = -1;

    /// The collector, cause, start, length and heap after it.
    using Fields = std::array<std::int64_t, 5>;

    struct Slot {
        std::atomic<std::int64_t> sequence{0};
        std::array<std::atomic<std::int64_t>, std::tuple_size_v<Fields>> fields{};
    };

    [[nodiscard]] Slot& slot_of(std::int64_t sequence) noexcept {
        return ring_[static_cast<std::size_t>(sequence % ring_size)];
    }
    [[nodiscard]] std::optional<Fields> read(std::int64_t sequence) noexcept;
    void append(std::int64_t sequence, const Fields& fields);
    void publish_page();

    std::array<Slot, ring_size> ring_;
    NameSpace names_;
    const Causes& causes_;
    std::int64_t page_count_;

    // Only ticks use what follows.
    std::int64_t written_ = 0;  // the number of the last pause that was written out or lost
    std::int64_t awaited_ = 0;  // the pause that the last tick found counted, but not yet in the ring
    std::array<std::optional<PerfString>, max_pages> pages_;
    std::int64_t page_ = 0;  // counts from the first pause, and does not wrap around
    std::array<char, max_text_bytes> text_{};
    std::size_t text_bytes_ = 0;
    std::bitset<Causes::max_count> published_causes_;
};

}  // namespace perfdata::detail
