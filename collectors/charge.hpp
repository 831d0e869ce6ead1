// Sending the calling thread's CPU time to an account for the length of a scope.
#pragma once

#include <perfdata/collector.hpp>

#include <chrono>
#include <optional>

#include "collectors/cpu_account.hpp"

namespace perfdata::detail {

/// `deducted_from`, if given, gets the same time, for a group that counts the thread otherwise.
[[nodiscard]] inline Charge start_charge(CpuAccount& account, CpuAccount* deducted_from) noexcept {
    const clockid_t clock = os::own_cpu_clock();
    const auto reading = os::own_cpu_time();
    const auto slot = reading ? account.enter(clock, *reading) : std::nullopt;
    if (!reading || !slot) {
        return {};
    }
    const auto deduction = deducted_from != nullptr ? deducted_from->enter(clock, *reading) : std::nullopt;
    return {&account, deduction ? deducted_from : nullptr, clock, *slot, deduction.value_or(0)};
}

/// The clock of the thread that is being charged, from any thread.
[[nodiscard]] inline std::optional<std::chrono::nanoseconds> read_clock_of(const Charge& charge) noexcept {
    if (charge.account == nullptr) {
        return std::nullopt;
    }
    return charge.clock == os::own_cpu_clock() ? os::own_cpu_time() : os::read_cpu_clock(charge.clock);
}

/// Without a `reading` of the thread's clock, only what readers have already seen stays charged.
inline void stop_charge(const Charge& charge, std::optional<std::chrono::nanoseconds> reading) noexcept {
    if (charge.deducted_from != nullptr) {
        charge.deducted_from->leave(charge.deduction_slot, charge.clock, reading);
    }
    if (charge.account != nullptr) {
        charge.account->leave(charge.slot, charge.clock, reading);
    }
}

}  // namespace perfdata::detail
