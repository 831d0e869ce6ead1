// How one recorded frame follows another.
#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>

#include "jstat_like/sources/recording/moment_reader.hpp"

namespace pdstat::recording {

/// A smaller change of the wall clock is taken for its usual correction.
inline constexpr std::chrono::seconds least_clock_shift{1};

/// Finds the breaks in a series of moments: gaps, reboots, and a clock that was set.
class Continuity {
public:
    /// Says in words what break comes before the moment, if any. After a gap it marks the samples. It adds
    /// the processes that have gone unrecorded to those that have ended.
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
