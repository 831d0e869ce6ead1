// The arithmetic of sharing out a thread group's CPU time among the collectors that it works for.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>

#include "collectors/collector_number.hpp"

namespace perfdata::detail {

/// Plain data; all zeros is the state before anything has happened. The payers are the collectors that are
/// being charged with the group's time. Reading the group's total costs a system call for each member, so the
/// functions take a `read_total` and call it only when the payers change.
struct WorkerMeter {
    /// Counts one more pause or phase that uses the group.
    template <typename Read>
    void begin(CollectorNumber collector, const Read& read_total) noexcept {
        ++scopes[collector];
        set_payers(active(), read_total);
    }

    /// Counts one fewer. If the group is `idle_between_pauses`, the last collector stays the payer. Neither
    /// this end nor that collector's next begin then needs a reading.
    template <typename Read>
    void end(CollectorNumber collector, bool idle_between_pauses, const Read& read_total) noexcept {
        if (scopes[collector] > 0) {
            --scopes[collector];
        }
        if (active() != 0 || !idle_between_pauses || collector == undecided) {
            set_payers(active(), read_total);
        }
    }

    /// Stops charging a collector that has no pause or phase open.
    template <typename Read>
    void settle(const Read& read_total) noexcept {
        set_payers(active(), read_total);
    }

    /// Gives `collector` what was charged to `undecided`, and then ends that pause.
    template <typename Read>
    void end_undecided(CollectorNumber collector, const Read& read_total) noexcept {
        if (is_paying(undecided)) {
            book(read_total());
        }
        // A collector that has a phase open on the same group has been paying all along.
        if (collector != undecided && !is_paying(collector)) {
            charged[collector] += charged[undecided];
        }
        charged[undecided] = {};
        end(undecided, false, [&] { return last_total; });
    }

    /// Charges the payers with what the group has used since the last reading.
    void book(std::chrono::nanoseconds total) noexcept {
        const std::chrono::nanoseconds used = total - last_total;
        for (CollectorNumber collector = 0; collector < collector_numbers; ++collector) {
            charged[collector] += is_paying(collector) ? used : std::chrono::nanoseconds{};
        }
        charged_to_any += payers != 0 ? used : std::chrono::nanoseconds{};
        last_total = total;
    }

    [[nodiscard]] bool is_paying(CollectorNumber collector) const noexcept {
        return (payers >> collector & 1U) != 0;
    }

    std::chrono::nanoseconds last_total;
    std::array<std::chrono::nanoseconds, collector_numbers> charged;
    std::chrono::nanoseconds charged_to_any;              // counts once what several paid for
    std::array<std::uint32_t, collector_numbers> scopes;  // each collector's open pauses and phases
    std::uint32_t payers;                                 // one bit for each collector that is being charged

private:
    [[nodiscard]] std::uint32_t active() const noexcept {
        std::uint32_t bits = 0;
        for (CollectorNumber collector = 0; collector < collector_numbers; ++collector) {
            bits |= (scopes[collector] > 0 ? 1U : 0U) << collector;
        }
        return bits;
    }

    template <typename Read>
    void set_payers(std::uint32_t wanted, const Read& read_total) noexcept {
        if (wanted != payers) {
            book(read_total());
            payers = wanted;
        }
    }
};

}  // namespace perfdata::detail
