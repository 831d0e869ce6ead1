#include <fmt/format.h>

#include <algorithm>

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

bool heap_overflows_limit(const Sample& sample, const Period& whole) {
    const auto& max = sample.memory.heap.max;
    return max && whole.memory_limit && *max > *whole.memory_limit - whole.most_outside_heap.value_or(0);
}

/// A smaller heap if what is alive fits into one, and otherwise a larger container.
std::string remedy_for_limit(const Sample& sample, const Period& whole) {
    const auto fitting = largest_fitting_heap(whole);
    const auto asked = asked_max_heap(sample);
    if (!fitting || !asked || !heap_overflows_limit(sample, whole)) {
        return "The heap was not the cause. Raise the container's memory limit, and see with `pdstat heap` "
               "whether the process or its cgroup grows outside the heap.";
    }
    const double needed = std::max(
        static_cast<double>(value_of(sample.memory.live).value_or(value_of(whole.live()).value_or(0))) *
            threshold::least_heap_per_uncollected,
        double{threshold::least_heap});
    if (needed <= static_cast<double>(*fitting)) {
        return fmt::format("Set {}, or raise the container's memory limit to {}.",
                           max_heap_setting(sample.description, *fitting),
                           size_in_words(limit_needed_by(*asked, whole)));
    }
    return fmt::format(
        "Raise the container's memory limit to {}: what is alive needs more heap than fits now.",
        size_in_words(limit_needed_by(*asked, whole)));
}

Finding limit_finding(std::string_view id, std::string_view summary, Gravity gravity, const Sample& sample,
                      const Period& whole) {
    Finding finding{.id = id,
                    .summary = std::string{summary},
                    .remedy = remedy_for_limit(sample, whole),
                    .gravity = gravity};
    const auto show = [&](std::string_view key, std::string_view label, std::optional<Bytes> size,
                          Bound bound) {
        add_evidence(finding.evidence, key, label, Unit::bytes, figure_of(size, bound));
    };
    show("max_bytes", "heap's maximum", sample.memory.heap.max, Bound::exact);
    show("outside_heap_bytes", "outside the heap", whole.most_outside_heap, Bound::lower);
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
                                         Gravity::killed, sample, whole));
    } else if (heap_overflows_limit(sample, whole)) {
        const bool is_near =
            static_cast<double>(whole.most_cgroup_memory.value_or(0)) >=
            static_cast<double>(whole.memory_limit.value_or(0)) * threshold::nearly_out_of_memory;
        findings.push_back(limit_finding(
            "memory_limit",
            "The heap may grow past what its container allows, and the kernel would then kill it.",
            is_near ? Gravity::will_die : Gravity::at_risk, sample, whole));
    }
    return findings;
}

}  // namespace pdstat
