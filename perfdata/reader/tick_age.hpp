#pragma once

#include <perfdata/snapshot.hpp>

#include <chrono>
#include <cstdint>
#include <optional>

namespace perfdata::reader {

/// Judges from successive copies of one region whether its publisher has stalled.
///
/// A region says when its last tick was, on a clock that all processes share. Release 0.1.0 used the wall
/// clock, which may be set, or faked for one process. So whenever a new tick is seen to have happened, its
/// time is checked against the reader's own clock, and any difference is allowed for from then on.
class TickAge {
public:
    using Clock = std::chrono::steady_clock;

    /// Takes in a consistent copy that was made between the two moments, and says whether it is too old.
    [[nodiscard]] bool is_overdue(const Snapshot& snapshot, Clock::time_point began, Clock::time_point ended);

    /// Whether is_overdue() has judged a copy of a publisher with a period.
    [[nodiscard]] bool has_judged() const noexcept { return previous_.has_value(); }

    /// After a first verdict of "overdue" that rests on the wall clock alone: how long to watch for a tick.
    [[nodiscard]] static Clock::duration time_to_confirm(const Snapshot& snapshot);

private:
    using Nanoseconds = std::chrono::duration<double, std::nano>;  // cannot overflow, whatever the file says

    struct Sighting {
        std::int64_t generation;
        Clock::time_point began;
    };

    std::optional<Sighting> previous_;
    bool was_new_ = false;  // the previous copy had a tick that the one before lacked
    Nanoseconds skew_{};    // by how much the writer's clock is behind ours
};

}  // namespace perfdata::reader
