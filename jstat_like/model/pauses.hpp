#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include "jstat_like/model/collector.hpp"
#include "jstat_like/model/counters.hpp"
#include "jstat_like/model/metrics.hpp"

namespace pdstat {

/// When a live process was sampled.
struct Moment {
    std::chrono::steady_clock::time_point time;
    /// The time since the JVM started, by clocks other than its own. Rather too short than too long.
    Seconds jvm_age;
};

/// Follows one process's collections and pauses.
class PauseMeter {
public:
    /// The pause total, if the region has one. `moment` is empty for a file.
    [[nodiscard]] std::optional<Pauses> pauses(const Counters& counters, Collector collector,
                                               const std::optional<Moment>& moment);

    /// Sets `collections`. Shenandoah has none: its counters count each phase of a cycle as a collection.
    void collections(const Counters& counters, const CollectorTraits& collector,
                     std::vector<Collections>& collections);

private:
    struct Sighting {
        std::chrono::steady_clock::time_point time;
        std::optional<Seconds> pause_began;  // on the JVM's clock
        Seconds pause_length;
    };
    struct Totals {
        Rising<std::int64_t> count;
        Rising<Seconds> time, cpu;
    };

    [[nodiscard]] Seconds length_so_far(const Counters& counters, std::optional<Seconds> began,
                                        const std::optional<Moment>& moment);

    Rising<Seconds> total_;
    std::optional<Sighting> previous_;
    std::array<Totals, perfdata::names::collectors.size()> by_collector_{};
};

}  // namespace pdstat
