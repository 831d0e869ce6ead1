#include "jstat_like/analysis/saturation.hpp"

#include <algorithm>

namespace pdstat {
namespace {

/// A wait of less than this share of the limit would not show in a percentage.
constexpr double negligible_wait = 0.005;
/// A wait for others of up to this share of the limit leaves saturation unmarked. The kernel counts busy CPUs
/// in ticks and a quota in whole periods, so others seem to take that much from a process that is alone.
constexpr double rounding_of_others = 0.05;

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

/// A stop takes all the CPUs from the application, however few it uses, and so do the waits inside it.
double share_of_cpus(const Load& load, double denied_by_neighbours) {
    const double waited = load.waited ? load.waited->value : 0;
    // Threads are taken to wait in proportion to the CPU that they use. But a lone thread cannot have waited
    // for longer than the part of its stops in which it did not run.
    double waited_in_stops = load.used > 0 ? waited * load.used_in_stops / load.used : 0;
    if (load.stops_on_one_thread) {
        waited_in_stops = std::clamp(load.stopped.value - load.used_in_stops, 0.0, waited_in_stops);
    }
    const double waited_outside = std::clamp(waited - waited_in_stops, 0.0, denied_by_neighbours);
    // Before a stop begins, the whole application waits while the one thread that makes it waits for a CPU.
    // No clock shows that, but reaching the stop is a wait of the same kind, and is taken as its measure.
    const double before_stops = std::min(load.reaching_stops, waited_outside);
    return load.stopped.value + before_stops +
           (load.used - load.used_in_stops + waited_outside - before_stops) / load.cpus;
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
    const double of_cpus = share_of_cpus(load, denied.by_neighbours);

    const double running = std::min(1.0, std::max(of_quota, of_cpus));
    const double value = running + (1 - running) * load.allocation_stalled;
    Bound bound = combined(denied.bound, load.stopped.bound);
    bound = combined(bound, load.has_hidden_delays ? Bound::lower : Bound::exact);
    bound = combined(bound, load.allocation_stalled > 0 ? Bound::estimate : Bound::exact);
    // When others use a quota up, a thread with little to do waits as long for the next period as a busy one,
    // and so does a stop.
    const double unmarked = rounding_of_others * load.limit;
    bound = combined(bound, denied.by_cgroup > unmarked ? Bound::upper : Bound::exact);
    // The kernel gives each thread's wait, but not which waits held up the other threads too.
    bound = combined(bound, denied.by_neighbours > unmarked ? Bound::estimate : Bound::exact);
    return {value, value == 1 && bound == Bound::lower ? Bound::exact : bound};
}

}  // namespace pdstat
