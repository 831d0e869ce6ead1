// A JVM's single pauses, worked out from how its totals move between looks.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "jstat_like/runtimes/counters.hpp"
#include "jstat_like/runtimes/hotspot/gc_traits.hpp"
#include "jstat_like/runtimes/hotspot/stops.hpp"
#include "jstat_like/runtimes/runtime.hpp"

namespace pdstat::hotspot {

/// The collector's pauses that have ended since the look before. A look is one reading of the counters.
struct NewPauses {
    std::array<std::int64_t, collector_count> counts{};
    /// Whose pause ended last.
    std::optional<CollectorIndex> latest{};
    /// Oldest first.
    std::vector<Pause> pauses{};
};

/// For each collector the counters give the length of the latest pause and the sum of all. So two pauses
/// between looks are exact, and of more, all but the latest are known only together.
class PauseTracker {
public:
    /// The first look only sets where counting starts.
    [[nodiscard]] NewPauses update(const Counters& counters, const Jvm& jvm, const StopClocks& clocks,
                                   const Look& look);

    /// The safepoints that were no pause of the collector's, as one entry. Call it after each update().
    [[nodiscard]] std::optional<Pause> other_safepoints(const StopClocks& clocks, const NewPauses& ended,
                                                        bool is_at_safepoint, const Look& look);

private:
    struct Seen {
        CollectorTimes clock{};
        /// The cause of the pause that was in progress, if one was.
        std::string cause{};
        /// A reading that seemed half written. It is believed if it is seen again.
        std::optional<CollectorTimes> doubted{};
    };

    void add_pauses(const Seen& before, const CollectorTimes& now, std::string_view collector,
                    std::vector<Pause>& pauses) const;
    [[nodiscard]] WallTime wall_time_of(Seconds moment) const;

    std::array<std::optional<Seen>, collector_count> seen_{};
    WallTime earlier_look_{}, latest_look_{};
    Seconds jvm_clock_{};  // at the latest look

    // The safepoints as of the latest look at which the application was running, and the collector's pauses
    // since then.
    std::optional<SafepointClock> counted_safepoints_;
    std::int64_t uncounted_pauses_ = 0;
    Seconds uncounted_pause_time_{};
};

/// What to call the pauses of the collector with that index.
[[nodiscard]] std::string_view collector_name(const Counters& counters, const Jvm& jvm, std::size_t index);

}  // namespace pdstat::hotspot
