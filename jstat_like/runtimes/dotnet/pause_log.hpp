// Single pauses, from the records that the collector keeps of its latest collections.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "jstat_like/runtimes/dotnet/gc_state.hpp"
#include "jstat_like/runtimes/pause_queue.hpp"

namespace pdstat::dotnet {

/// A record is overwritten by the next collection of its kind. The pauses that were missed for that reason
/// become one entry, so the entries always add up to the growth of the runtime's total.
class PauseLog {
public:
    /// Notes the pauses that have ended since the state before, and returns how many those are. `now` is
    /// `wall_time` by the collector's clock.
    std::int64_t observe(const GcState& state, WallTime wall_time, std::optional<Microseconds> now);

    /// The pauses that were noted since the call before, oldest first.
    [[nodiscard]] std::vector<Pause> take() { return queue_.take(); }

private:
    /// Pauses by the numbers of their collections.
    using Numbered = std::multimap<std::uint64_t, Pause>;

    void note_background_progress(const GcState& state, const GcState& before);
    [[nodiscard]] std::int64_t background_pauses(const GcState& state) const;
    void add_rest(const GcState& state, const GcState& before, std::int64_t new_background_pauses,
                  Numbered& pauses) const;

    std::optional<GcState> before_;
    PauseQueue queue_;
    /// How many of its two pauses the latest background collection has finished.
    std::int64_t pauses_of_running_ = 0;
    /// Generation 1's count when all its collections had last been noted. While the count stays there, every
    /// missed pause is generation 0's.
    std::int64_t noted_older_ = -1;
};

}  // namespace pdstat::dotnet
