#pragma once

#include <sys/types.h>
#include <perfdata/region.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "perfdata/os/cpu_clock.hpp"
#include "perfdata/os/zeroed_array.hpp"

namespace perfdata::detail {

/// Raises an atomic `value` to at least `floor`, and returns the result.
template <typename Atomic>
std::int64_t raise_to(Atomic&& value, std::int64_t floor) noexcept {
    std::int64_t seen = value.load();
    while (seen < floor && !value.compare_exchange_weak(seen, floor)) {
    }
    return std::max(seen, floor);
}

/// The CPU time of a changing set of threads. Each one stores the id of its CPU clock in a free slot of a
/// table, so that other threads can read the clock. A slot keeps its total when it passes to the next thread.
/// Any thread may call any function; none locks or allocates.
class CpuAccount {
public:
    using SlotNumber = std::uint16_t;
    static constexpr std::size_t max_slots = 4096;

    /// Charges whatever `clock` shows beyond `from`. Nothing if every slot is taken.
    std::optional<SlotNumber> enter(clockid_t clock, std::chrono::nanoseconds from) noexcept;

    /// Stops charging, at the clock's last `reading` if there is one.
    void leave(SlotNumber slot, clockid_t clock, std::optional<std::chrono::nanoseconds> reading) noexcept;

    /// Charges time that was measured elsewhere.
    void add(std::chrono::nanoseconds used) noexcept { added_ += used.count(); }

    /// How many slots that clock has.
    [[nodiscard]] std::size_t count(clockid_t clock) const noexcept;

    /// Empties every slot, and with `Totals::from_zero` forgets the totals too. No other thread may be
    /// running.
    void enter_child(Totals totals) noexcept;

    /// Whether anything was ever charged here.
    [[nodiscard]] bool was_used() const noexcept { return slots_used_ > 0 || added_ > 0; }

    /// Reads the clock of each thread that has a slot. The result never falls.
    [[nodiscard]] std::chrono::nanoseconds total() noexcept;

private:
    /// Every field is accessed atomically.
    struct Slot {
        clockid_t clock;       // negative while a thread has the slot
        std::int64_t offset;   // added to the clock's reading, it gives `charged`
        std::int64_t charged;  // the time of all threads that have had the slot
    };
    static constexpr clockid_t vacant = 0;
    static constexpr clockid_t being_taken = 1;

    [[nodiscard]] std::span<Slot> used_slots() const noexcept;
    static std::int64_t refresh(Slot& slot) noexcept;

    os::ZeroedArray<Slot> slots_{max_slots};
    std::atomic<std::size_t> slots_used_{0};
    std::atomic<std::int64_t> added_{0};
};

// These are inline because the hooks call them.

inline std::span<CpuAccount::Slot> CpuAccount::used_slots() const noexcept {
    return slots_.span().first(slots_used_);
}

inline std::optional<CpuAccount::SlotNumber> CpuAccount::enter(clockid_t clock,
                                                               std::chrono::nanoseconds from) noexcept {
    for (SlotNumber number = 0; number < max_slots; ++number) {
        Slot& slot = slots_.span()[number];
        const std::atomic_ref occupant{slot.clock};
        clockid_t found = occupant.load(std::memory_order_relaxed);
        if (found != vacant || !occupant.compare_exchange_strong(found, being_taken)) {
            continue;
        }
        std::atomic_ref{slot.offset}.store(std::atomic_ref{slot.charged}.load() - from.count(),
                                           std::memory_order_release);
        occupant.store(clock, std::memory_order_release);
        std::size_t used = slots_used_;
        while (used <= number && !slots_used_.compare_exchange_weak(used, number + std::size_t{1})) {
        }
        return number;
    }
    return std::nullopt;
}

inline void CpuAccount::leave(SlotNumber slot, clockid_t clock,
                              std::optional<std::chrono::nanoseconds> reading) noexcept {
    auto& [occupant, offset, charged] = slots_.span()[slot];
    if (!reading) {
        // The thread has gone, so a reader may have given its slot away already.
        std::atomic_ref{occupant}.compare_exchange_strong(clock, vacant);
    } else if (std::atomic_ref{occupant}.load() == clock) {
        raise_to(std::atomic_ref{charged}, reading->count() + std::atomic_ref{offset}.load());
        std::atomic_ref{occupant}.store(vacant, std::memory_order_release);
    }
}

inline std::size_t CpuAccount::count(clockid_t clock) const noexcept {
    std::size_t found = 0;
    for (Slot& slot : used_slots()) {
        found += std::atomic_ref{slot.clock}.load(std::memory_order_relaxed) == clock ? 1U : 0U;
    }
    return found;
}

inline void CpuAccount::enter_child(Totals totals) noexcept {
    for (Slot& slot : used_slots()) {
        slot = {.clock = vacant, .offset = 0, .charged = totals == Totals::from_zero ? 0 : slot.charged};
    }
    if (totals == Totals::from_zero) {
        added_ = 0;
    }
}

inline std::int64_t CpuAccount::refresh(Slot& slot) noexcept {
    const std::atomic_ref occupant{slot.clock};
    const std::atomic_ref offset{slot.offset};
    if (clockid_t clock = occupant; clock < 0) {
        const std::int64_t offset_before = offset;
        const auto reading = os::read_cpu_clock(clock);
        if (!reading) {
            occupant.compare_exchange_strong(clock, vacant);
        } else if (occupant == clock && offset == offset_before) {
            // The thread kept its slot throughout, so all of the reading belongs here.
            return raise_to(std::atomic_ref{slot.charged}, reading->count() + offset_before);
        }
    }
    return std::atomic_ref{slot.charged};
}

inline std::chrono::nanoseconds CpuAccount::total() noexcept {
    std::int64_t sum = added_;
    for (Slot& slot : used_slots()) {
        sum += refresh(slot);
    }
    return std::chrono::nanoseconds{sum};
}

}  // namespace perfdata::detail
