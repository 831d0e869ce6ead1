#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "jstat_like/runtimes/pause_queue.hpp"
#include "jstat_like/runtimes/published/pause_log.hpp"
#include "jstat_like/runtimes/runtime.hpp"

namespace pdstat::published {

/// Follows the writer's log of pauses: for the pauses themselves, and for the heap after them.
class PauseFollower {
public:
    explicit PauseFollower(bool keeps_pauses) : keeps_pauses_{keeps_pauses} {}

    /// Takes in the pauses that have ended since the call before.
    void update(const Look& look);

    /// Those that the log no longer held are one Pause, which says how many they were.
    [[nodiscard]] std::vector<Pause> take_pauses() { return queue_.take(); }

    /// Often enough that the log does not wrap around at the present rate.
    [[nodiscard]] std::chrono::nanoseconds period() const { return period_; }

    /// The main heap's use after the latest pause, and after the latest full collection, that gave it.
    std::optional<Bytes> after_pause;
    std::optional<Bytes> after_full_collection;
    std::int64_t full_collection_readings = 0;

private:
    struct Totals {
        std::int64_t count;
        Seconds time;
    };

    void queue(std::span<const LoggedPause> logged, const Totals& grown, const Look& look);
    void set_pace(std::chrono::steady_clock::time_point now, std::int64_t new_pauses);

    bool keeps_pauses_;
    PauseLog log_;
    PauseQueue queue_;
    std::optional<Totals> taken_;
    std::optional<std::int64_t> awaited_since_;  // a generation
    std::optional<std::chrono::steady_clock::time_point> last_look_;
    std::chrono::milliseconds period_{80};
};

}  // namespace pdstat::published
