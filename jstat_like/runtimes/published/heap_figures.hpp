#pragma once

#include <cstdint>
#include <optional>

#include "jstat_like/runtimes/published/pause_follower.hpp"
#include "jstat_like/runtimes/published/spaces.hpp"

namespace pdstat::published {

/// Follows a runtime's memory: its spaces, what its collections left, and its allocation.
class HeapFigures {
public:
    void read(const Counters& counters, const PauseFollower& pauses, const Look& look, RuntimeMemory& memory);

private:
    void read_sizes(const Counters& counters, const PauseFollower& pauses, RuntimeMemory& memory);
    [[nodiscard]] std::optional<Allocation> read_allocation(const Counters& counters, const Look& look);

    Spaces spaces_;
    Rising<Bytes> allocated_;
    std::int64_t allocation_gaps_ = 0;
    std::optional<Seconds> age_at_opening_;  // the process's, when its region opened
};

}  // namespace pdstat::published
