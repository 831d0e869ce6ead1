#include <fmt/format.h>

#include <algorithm>

#include "jstat_like/analysis/container_fit.hpp"
#include "jstat_like/analysis/findings.hpp"
#include "jstat_like/analysis/remedies.hpp"
#include "jstat_like/analysis/thresholds.hpp"

namespace pdstat {
namespace {

using Unit = Evidence::Unit;

Finding leak_finding(const Sample& sample, const Growth& growth) {
    Finding finding{.id = "leak",
                    .summary = "What survives collections keeps growing.",
                    .remedy = remedy_for_leak(sample.description),
                    .gravity = Gravity::will_die,
                    .cost = 1};
    auto& evidence = finding.evidence;
    add_evidence(evidence, "first_live_bytes", "live set at first", Unit::bytes, std::optional{growth.first});
    add_evidence(evidence, "live_bytes", "live set at last", Unit::bytes, std::optional{growth.last});
    evidence.insert(
        evidence.end(),
        {{"growth_bytes_per_second", "growth", Unit::bytes_per_second, {growth.rate, Bound::estimate}},
         {"least_seconds_left",
          "time left, from",
          Unit::seconds,
          {growth.least_time_left.count(), Bound::estimate}},
         {"most_seconds_left",
          "time left, up to",
          Unit::seconds,
          {growth.most_time_left.count(), Bound::estimate}}});
    return finding;
}

/// A smaller heap if what is alive fits into one, and otherwise a larger container.
std::string remedy_for_limit(const Observation& observation, const ContainerFit& container) {
    const Sample& sample = observation.latest();
    const auto& max = sample.memory.heap.max;
    const auto fitting = container.largest_heap();
    if (!fitting) {
        return "No memory limit of its own was seen, so the machine itself may have run out. See with "
               "`pdstat heap` whether the process grows inside or outside the heap.";
    }
    if (max && !container.is_exceeded_by(*max)) {
        return "The heap was not the cause. Raise the container's memory limit, and see with `pdstat heap` "
               "whether the process or its cgroup grows outside the heap.";
    }
    const auto asked = asked_max_heap(sample);
    const std::string new_limit = asked ? " to " + size_in_words(container.limit_needed_by(*asked)) : "";
    const auto live = observation.present_live().value_or(Figure<Bytes>{});
    const double needed = std::max(static_cast<double>(live.value) * threshold::least_heap_per_uncollected,
                                   double{threshold::least_heap});
    if (needed <= static_cast<double>(*fitting)) {
        return fmt::format("Set {}, or raise the container's memory limit{}.",
                           max_heap_setting(sample.description, *fitting), new_limit);
    }
    return fmt::format("Raise the container's memory limit{}: what is alive {} more heap than fits now.",
                       new_limit, live.bound == Bound::exact ? "needs" : "may need");
}

Finding limit_finding(std::string_view id, std::string_view summary, Gravity gravity,
                      const Observation& observation, const Period& whole) {
    const Sample& sample = observation.latest();
    const ContainerFit container{sample.description, whole};
    Finding finding{.id = id,
                    .summary = std::string{summary},
                    .remedy = remedy_for_limit(observation, container),
                    .gravity = gravity};
    const auto show = [&](std::string_view key, std::string_view label, std::optional<Bytes> size,
                          Bound bound) {
        add_evidence(finding.evidence, key, label, Unit::bytes, figure_of(size, bound));
    };
    show("max_bytes", "heap's maximum", sample.memory.heap.max, Bound::exact);
    show("outside_heap_bytes", "outside the heap", whole.most_outside_heap, Bound::lower);
    if (container.outside_heap() > whole.most_outside_heap.value_or(0)) {
        show("assumed_outside_heap_bytes", "assumed outside the heap", container.outside_heap(),
             Bound::estimate);
    }
    show("memory_limit_bytes", "container's limit", whole.memory_limit, Bound::exact);
    show("cgroup_used_bytes", "most in use there", whole.most_cgroup_memory, Bound::lower);
    return finding;
}

}  // namespace

std::vector<Finding> memory_dangers(const Observation& observation, const Period& whole,
                                    const LiveTrend& trend) {
    const Sample& sample = observation.latest();
    std::vector<Finding> findings;
    if (trend.kind == LiveTrend::Kind::leaking) {
        findings.push_back(leak_finding(sample, trend.growth));
    }
    if (observation.ended().value_or(Ended{}).oom_killed == true) {
        findings.push_back(limit_finding("oom_killed",
                                         "Its container ran out of memory, and the kernel killed it.",
                                         Gravity::killed, observation, whole));
    } else if (const auto& max = sample.memory.heap.max;
               max && ContainerFit{sample.description, whole}.is_exceeded_by(*max)) {
        const bool is_near =
            static_cast<double>(whole.most_cgroup_memory.value_or(0)) >=
            static_cast<double>(whole.memory_limit.value_or(0)) * threshold::nearly_out_of_memory;
        findings.push_back(limit_finding(
            "memory_limit",
            "The heap may grow past what its container allows, and the kernel would then kill it.",
            is_near ? Gravity::will_die : Gravity::at_risk, observation, whole));
    }
    return findings;
}

}  // namespace pdstat
