#include "jstat_like/model/ratios.hpp"

#include <algorithm>

#include "perfdata/format/names.hpp"

namespace pdstat {
namespace {

using MaybeSeconds = std::optional<Seconds>;

bool works_in_pauses(std::string_view name) {
    namespace group = perfdata::names::group;
    return name == group::vm || name == group::parallel_workers || name == group::workers ||
           name == group::mutator || name == group::other;
}

/// A total that was unknown before has just appeared, and so has all its growth in this interval.
MaybeSeconds growth(MaybeSeconds now, MaybeSeconds before) {
    return now ? MaybeSeconds{*now - before.value_or(Seconds{})} : std::nullopt;
}

/// The clocks behind the two are read a moment apart, so the part can come out larger than the whole.
std::optional<double> share(MaybeSeconds part, MaybeSeconds whole) {
    if (!part || !whole || *whole <= Seconds{}) {
        return std::nullopt;
    }
    return std::clamp(*part / *whole, 0.0, 1.0);
}

}  // namespace

RatioMeter::Totals RatioMeter::totals_of(const Metrics& metrics) {
    Totals totals{.uptime = metrics.uptime,
                  .process = metrics.cpu.process,
                  .gc = metrics.cpu.gc,
                  .pause = metrics.pauses ? MaybeSeconds{metrics.pauses->total} : std::nullopt,
                  .pause_workers = std::nullopt};
    for (const GroupCpu& group : metrics.cpu.groups) {
        if (group.time && works_in_pauses(group.name)) {
            totals.pause_workers = totals.pause_workers.value_or(Seconds{}) + *group.time;
        }
    }
    return totals;
}

void RatioMeter::measure(Metrics& metrics, std::optional<int> cpus) {
    const Totals now = totals_of(metrics);
    const auto elapsed = growth(now.uptime, before_.uptime);
    const auto used = growth(now.process, before_.process);
    const auto paused = growth(now.pause, before_.pause);
    const Seconds available = elapsed.value_or(Seconds{}) * metrics.cpu_limit.value_or(0);

    Ratios ratios{.cpu = share(used, available),
                  .gc_cpu = share(growth(now.gc, before_.gc), used),
                  .pause = share(paused, elapsed)};
    metrics.cpu.in_pauses.reset();
    if (used && paused && cpus) {
        // Some of these threads work between pauses too. If there are none to read, a pause fills one CPU.
        const Seconds by_workers = growth(now.pause_workers, before_.pause_workers).value_or(*paused);
        const Seconds in_pauses = std::max(Seconds{}, std::min({by_workers, *paused * *cpus, *used}));
        metrics.cpu.in_pauses = cpu_in_pauses_ += in_pauses;
        if (const auto outside = share(*used - in_pauses, available); outside && ratios.cpu && ratios.pause) {
            ratios.saturation = std::min(1.0, std::max(*ratios.cpu, *ratios.pause + *outside));
        }
    }
    metrics.ratios = ratios;
    // The first interval after a stall reaches back to the last sample before it.
    if (!metrics.stalled) {
        before_ = now;
    }
}

}  // namespace pdstat
