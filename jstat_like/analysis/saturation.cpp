#include "jstat_like/analysis/saturation.hpp"

#include <algorithm>

namespace pdstat {
namespace {

/// A wait of less than this share of the limit would not show in a percentage.
constexpr double negligible_wait = 0.005;

/// The CPU that a process waited for while others had it, in cores. A process's threads also wait for each
/// other and for its own quota, so the wait counts only as far as others used what it wanted.
struct Denied {
    double by_neighbours = 0;  // on its CPUs
    double by_cgroup = 0;      // of its quota
    Bound bound = Bound::exact;
};

Denied denied_cpu(const Load& load) {
    if (!load.waited) {
        return {.bound = Bound::lower};
    }
    const double waited = load.waited->value;
    const bool is_explained = load.cpus_busy || waited < negligible_wait * load.limit;
    const auto up_to = [&](double all_used) { return std::clamp(all_used - load.used, 0.0, waited); };
    return {.by_neighbours = up_to(load.cpus_busy.value_or(0)),
            .by_cgroup = up_to(load.quota_exhausted * load.limit),
            .bound = is_explained ? load.waited->bound : Bound::lower};
}

}  // namespace

MaybeFigure<double> starvation(const Load& load) {
    const Denied denied = denied_cpu(load);
    if (!load.waited || (!load.cpus_busy && denied.bound != Bound::exact)) {
        return std::nullopt;
    }
    const double left_unused = std::max(load.limit - load.used, 0.0);
    return Figure{std::min(std::max(denied.by_neighbours, denied.by_cgroup), left_unused) / load.limit,
                  denied.bound};
}

Figure<double> saturation(const Load& load) {
    const Denied denied = denied_cpu(load);
    // The quota is spent in stops and between them alike.
    const double of_quota = (load.used + denied.by_cgroup) / load.limit;
    // A stop takes all the CPUs from the application, however few it uses, and so do the waits inside it.
    const double share_outside_stops = load.used > 0 ? 1 - load.used_in_stops / load.used : 1;
    const double waited_outside_stops =
        std::min(load.waited ? load.waited->value * share_outside_stops : 0, denied.by_neighbours);
    const double of_cpus =
        load.stopped.value + (load.used - load.used_in_stops + waited_outside_stops) / load.cpus;

    const double running = std::min(1.0, std::max(of_quota, of_cpus));
    const double value = running + (1 - running) * load.allocation_stalled;
    Bound bound = combined(denied.bound, load.stopped.bound);
    bound = combined(bound, load.has_hidden_delays ? Bound::lower : Bound::exact);
    bound = combined(bound, load.allocation_stalled > 0 ? Bound::estimate : Bound::exact);
    return {value, value == 1 && bound == Bound::lower ? Bound::exact : bound};
}

}  // namespace pdstat
