#pragma once

#include <optional>

#include "jstat_like/model/metrics.hpp"

namespace pdstat {

/// Turns one process's successive totals into shares.
class RatioMeter {
public:
    /// Sets `metrics.ratios` and `metrics.cpu.in_pauses` from its other figures. `cpus` is on how many CPUs
    /// the process may run at once, which a quota does not lessen.
    void measure(Metrics& metrics, std::optional<int> cpus);

private:
    struct Totals {
        std::optional<Seconds> uptime, process, gc, pause, pause_workers;
    };

    [[nodiscard]] static Totals totals_of(const Metrics& metrics);

    Totals before_;
    Seconds cpu_in_pauses_{};
};

}  // namespace pdstat
