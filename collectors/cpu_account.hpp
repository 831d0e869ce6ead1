#pragma once

#include <sys/types.h>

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

/// Raises `value` to at least `floor`, and returns the result.
inline std::int64_t raise_to(std::atomic_ref<std::int64_t> value, std::int64_t floor) noexcept {
    std::int64_t seen = value.load();
    while (seen < floor && !value.compare_exchange_weak(seen, floor)) {
    }
    return std::max(seen, floor);
}

/// The CPU time of a changing set of threads. Each takes a seat, which keeps its total for the next thread.
/// Any thread may call any function; none locks or allocates.
class CpuAccount {
public:
    using SeatNumber = std::uint16_t;
    static constexpr std::size_t max_seats = 4096;

    /// Charges whatever `clock` shows beyond `from`. Nothing if every seat is taken.
    std::optional<SeatNumber> enter(clockid_t clock, std::chrono::nanoseconds from) noexcept;

    /// Stops charging, at the clock's last `reading` if there is one.
    void leave(SeatNumber seat, clockid_t clock, std::optional<std::chrono::nanoseconds> reading) noexcept;

    /// Charges time that was measured elsewhere.
    void add(std::chrono::nanoseconds used) noexcept { added_ += used.count(); }

    [[nodiscard]] bool contains(clockid_t clock) const noexcept;

    /// Whether anything was ever charged here.
    [[nodiscard]] bool was_used() const noexcept { return seats_used_ > 0 || added_ > 0; }

    /// Reads the clock of each thread that is seated. The result never falls.
    [[nodiscard]] std::chrono::nanoseconds total() noexcept;

private:
    /// Every field is accessed atomically.
    struct Seat {
        clockid_t clock;       // negative while a thread is seated
        std::int64_t offset;   // what turns the clock's reading into `charged`
        std::int64_t charged;  // to all who have had the seat
    };
    static constexpr clockid_t vacant = 0;
    static constexpr clockid_t being_taken = 1;

    [[nodiscard]] std::span<Seat> used_seats() const noexcept;
    static std::int64_t refresh(Seat& seat) noexcept;

    os::ZeroedArray<Seat> seats_{max_seats};
    std::atomic<std::size_t> seats_used_{0};
    std::atomic<std::int64_t> added_{0};
};

// These are inline because the hooks call them.

inline std::span<CpuAccount::Seat> CpuAccount::used_seats() const noexcept {
    return seats_.span().first(seats_used_);
}

inline std::optional<CpuAccount::SeatNumber> CpuAccount::enter(clockid_t clock,
                                                               std::chrono::nanoseconds from) noexcept {
    for (SeatNumber number = 0; number < max_seats; ++number) {
        Seat& seat = seats_.span()[number];
        const std::atomic_ref occupant{seat.clock};
        clockid_t found = occupant.load(std::memory_order_relaxed);
        if (found != vacant || !occupant.compare_exchange_strong(found, being_taken)) {
            continue;
        }
        std::atomic_ref{seat.offset}.store(std::atomic_ref{seat.charged}.load() - from.count(),
                                           std::memory_order_release);
        occupant.store(clock, std::memory_order_release);
        std::size_t used = seats_used_;
        while (used <= number && !seats_used_.compare_exchange_weak(used, number + std::size_t{1})) {
        }
        return number;
    }
    return std::nullopt;
}

inline void CpuAccount::leave(SeatNumber seat, clockid_t clock,
                              std::optional<std::chrono::nanoseconds> reading) noexcept {
    auto& [occupant, offset, charged] = seats_.span()[seat];
    if (!reading) {
        // The thread has gone, so a reader may have given its seat away already.
        std::atomic_ref{occupant}.compare_exchange_strong(clock, vacant);
    } else if (std::atomic_ref{occupant}.load() == clock) {
        raise_to(std::atomic_ref{charged}, reading->count() + std::atomic_ref{offset}.load());
        std::atomic_ref{occupant}.store(vacant, std::memory_order_release);
    }
}

inline bool CpuAccount::contains(clockid_t clock) const noexcept {
    // NOLINTNEXTLINE(readability-use-anyofallof): the algorithm costs more than the few seats do
    for (Seat& seat : used_seats()) {
        if (std::atomic_ref{seat.clock} == clock) {
            return true;
        }
    }
    return false;
}

inline std::int64_t CpuAccount::refresh(Seat& seat) noexcept {
    const std::atomic_ref occupant{seat.clock};
    const std::atomic_ref offset{seat.offset};
    if (clockid_t clock = occupant; clock < 0) {
        const std::int64_t offset_before = offset;
        const auto reading = os::read_cpu_clock(clock);
        if (!reading) {
            occupant.compare_exchange_strong(clock, vacant);
        } else if (occupant == clock && offset == offset_before) {
            // The thread kept its seat throughout, so all of the reading belongs here.
            return raise_to(std::atomic_ref{seat.charged}, reading->count() + offset_before);
        }
    }
    return std::atomic_ref{seat.charged};
}

inline std::chrono::nanoseconds CpuAccount::total() noexcept {
    std::int64_t sum = added_;
    for (Seat& seat : used_seats()) {
        sum += refresh(seat);
    }
    return std::chrono::nanoseconds{sum};
}

}  // namespace perfdata::detail
