// How one recorded frame follows another.
#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>

#include "jstat_like/sources/recording/moment_reader.hpp"

namespace pdstat::recording {

/// A smaller jump of the wall clock is taken to be routine time synchronisation.
inline constexpr std::chrono::seconds least_clock_shift{1};

/// Finds the breaks in a series of moments: gaps, reboots, and a clock that was set.
class Continuity {
public:
    /// Returns a remark on the break before the moment, if there is one. It marks the samples that follow a
    /// gap, and counts a process as ended once it is neither sampled nor skipped.
    [[nodiscard]] std::optional<std::string> next(Moment& moment);

private:
    void end_absent(Frame& frame);

    std::optional<Moment> before_;  // without its frame's lists
    std::set<ProcessKey> present_;
    std::set<ProcessKey> interrupted_;  // those of them with no sample since a gap
};

/// Makes `later` stand for both frames, by moving the pauses, gaps and ends of `earlier` into it.
void absorb(Frame& later, Frame earlier);

}  // namespace pdstat::recording
