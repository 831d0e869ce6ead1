#include "collectors/cpu_account.hpp"

#include <algorithm>

namespace perfdata::detail {

using std::atomic_ref;
using std::chrono::nanoseconds;

std::int64_t raise_to(atomic_ref<std::int64_t> value, std::int64_t floor) noexcept {
    std::int64_t seen = value.load();
    while (seen < floor && !value.compare_exchange_weak(seen, floor)) {
    }
    return std::max(seen, floor);
}

std::span<CpuAccount::Seat> CpuAccount::used_seats() const noexcept {
    return seats_.span().first(seats_used_);
}

std::optional<CpuAccount::SeatNumber> CpuAccount::enter(clockid_t clock, nanoseconds from) noexcept {
    for (SeatNumber number = 0; number < max_seats; ++number) {
        Seat& seat = seats_.span()[number];
        const atomic_ref occupant{seat.clock};
        clockid_t found = occupant.load(std::memory_order_relaxed);
        if (found != vacant || !occupant.compare_exchange_strong(found, being_taken)) {
            continue;
        }
        atomic_ref{seat.offset}.store(atomic_ref{seat.charged}.load() - from.count(),
                                      std::memory_order_release);
        occupant.store(clock, std::memory_order_release);
        std::size_t used = seats_used_;
        while (used <= number && !seats_used_.compare_exchange_weak(used, number + std::size_t{1})) {
        }
        return number;
    }
    return std::nullopt;
}

void CpuAccount::leave(SeatNumber seat, clockid_t clock, std::optional<nanoseconds> reading) noexcept {
    auto& [occupant, offset, charged] = seats_.span()[seat];
    if (!reading) {
        // The thread has gone, so a reader may have given its seat away already.
        atomic_ref{occupant}.compare_exchange_strong(clock, vacant);
    } else if (atomic_ref{occupant}.load() == clock) {
        raise_to(atomic_ref{charged}, reading->count() + atomic_ref{offset}.load());
        atomic_ref{occupant}.store(vacant, std::memory_order_release);
    }
}

bool CpuAccount::contains(clockid_t clock) const noexcept {
    return std::ranges::any_of(used_seats(),
                               [&](Seat& seat) { return atomic_ref{seat.clock}.load() == clock; });
}

std::int64_t CpuAccount::refresh(Seat& seat) noexcept {
    const atomic_ref occupant{seat.clock};
    const atomic_ref offset{seat.offset};
    if (clockid_t clock = occupant; clock < 0) {
        const std::int64_t offset_before = offset;
        const auto reading = os::read_cpu_clock(clock);
        if (!reading) {
            occupant.compare_exchange_strong(clock, vacant);
        } else if (occupant == clock && offset == offset_before) {
            // The thread kept its seat throughout, so all of the reading belongs here.
            return raise_to(atomic_ref{seat.charged}, reading->count() + offset_before);
        }
    }
    return atomic_ref{seat.charged};
}

nanoseconds CpuAccount::total() noexcept {
    std::int64_t sum = added_;
    for (Seat& seat : used_seats()) {
        sum += refresh(seat);
    }
    return nanoseconds{sum};
}

}  // namespace perfdata::detail
