#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "perfdata/os/cpu_clock.hpp"
#include "perfdata/os/zeroed_array.hpp"

namespace perfdata::detail {

/// Raises `value` to at least `floor`, and returns the result.
std::int64_t raise_to(std::atomic_ref<std::int64_t> value, std::int64_t floor) noexcept;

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

}  // namespace perfdata::detail
