#include "jstat_like/analysis/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "jstat_like/analysis/collector_traits.hpp"
#include "jstat_like/analysis/findings.hpp"
#include "jstat_like/analysis/thresholds.hpp"

namespace pdstat {
namespace {

bool has_finding(const std::vector<Finding>& findings, std::string_view id) {
    return std::ranges::contains(findings, id, &Finding::id);
}

/// A stretch's finding replaces a milder one from another stretch. It replaces that of the whole watch only
/// if both are about the same long pause, because the stretch adds when that pause came.
bool replaces(const Finding& of_stretch, const Finding& known) {
    return known.during ? of_stretch.cost > known.cost
                        : of_stretch.gravity == Gravity::symptom && of_stretch.cost == known.cost;
}

/// The slowdowns of the whole watch, and the worst of each other kind in any stretch of it.
std::vector<Finding> all_slowdowns(const Observation& observation, const Period& whole,
                                   const HeapAdvice& advice) {
    std::vector<Finding> findings = slowdowns_in(observation, whole, advice);
    for (const Period& stretch : observation.stretches()) {
        for (Finding& finding : slowdowns_in(observation, stretch, advice)) {
            finding.during = {stretch.begin, stretch.end};
            const auto known = std::ranges::find(findings, finding.id, &Finding::id);
            if (known == findings.end()) {
                findings.push_back(std::move(finding));
            } else if (replaces(finding, *known)) {
                *known = std::move(finding);
            }
        }
    }
    return findings;
}

/// The most that the heap can hold, which its container may make less than its maximum.
std::optional<Bytes> room_in_heap(const Sample& sample, const Period& whole) {
    std::optional<Bytes> room = sample.memory.heap.max;
    if (whole.memory_limit) {
        const Bytes left = *whole.memory_limit - whole.most_outside_heap.value_or(0);
        room = std::min(room.value_or(left), left);
    }
    return room;
}

std::vector<Evidence> key_figures_of(const Observation& observation, const Period& whole) {
    using enum Evidence::Unit;
    const Sample& sample = observation.latest();
    PauseTotal pauses;
    for (const PauseTotal& with_one_label : whole.pauses) {
        pauses += with_one_label;
    }
    std::vector<Evidence> figures;
    add_evidence(figures, "cores", "cores used", cores, whole.cores.figure());
    add_evidence(figures, "saturation", "saturation", share, whole.saturation.figure());
    add_evidence(figures, "gc_cpu_ratio", "GC's share of CPU", share, whole.gc_share());
    add_evidence(figures, "stopped_ratio", "time stopped", share, whole.stopped.figure());
    add_evidence(figures, "longest_seconds", "longest pause", seconds,
                 pauses.count > 0 ? std::optional{pauses.longest.at_most()} : std::nullopt);
    add_evidence(figures, "allocated_bytes_per_second", "allocation", bytes_per_second,
                 whole.allocated_per_second.figure());
    add_evidence(figures, "live_bytes", "live set", bytes, observation.present_live());
    add_evidence(figures, "max_bytes", "heap's maximum", bytes, figure_of(sample.memory.heap.max));
    add_evidence(figures, "resident_bytes", "resident", bytes, figure_of(sample.resources.resident));
    add_evidence(figures, "memory_limit_bytes", "container's limit", bytes, figure_of(whole.memory_limit));
    return figures;
}

std::vector<Unjudged> blind_spots(const Observation& observation, const Period& whole,
                                  const LiveTrend& trend) {
    const Sample& sample = observation.latest();
    const bool is_jvm = sample.description.platform == Platform::jvm;
    const bool has_collected = whole.paused.or_zero() > 0;
    std::vector<Unjudged> all;
    const auto note = [&all](bool applies, std::vector<std::string_view> ids, std::string_view reason) {
        if (applies) {
            all.push_back({std::move(ids), std::string{reason}});
        }
    };
    note(!whole.gc_cores.figure(), {"heap_too_small", "single_threaded_gc"},
         "The collector's CPU time could not be read. Run pdstat as the process's own user, or as root.");
    note(!sample.memory.heap.max, {"heap_too_small", "memory_limit"}, "The heap has no known maximum.");
    note(value_of(whole.gc_share()) >= threshold::large_gc_share &&
             whole.gc_cores.or_zero() >= threshold::least_gc_cores &&
             whole.whole_collections < threshold::confirming_collections,
         {"heap_too_small"},
         "GC takes a large share, but no collection of the whole heap has shown what is alive.");
    note(trend.kind == LiveTrend::Kind::unseen, {"leak"},
         room_in_heap(sample, whole)
             ? "It takes several collections of the whole heap. Watch for longer, or judge a recording."
             : "Nothing is known to limit the heap's size.");
    note(trend.kind == LiveTrend::Kind::unclear, {"leak"},
         "The live set grew, but not far or long enough to tell a leak from a cache that fills. Watch for "
         "longer, or judge a recording.");
    note(has_collected && !traits_of(sample.description).tells_causes,
         is_jvm ? std::vector<std::string_view>{"explicit_gc", "metaspace"}
                : std::vector<std::string_view>{"explicit_gc", "humongous"},
         "This collector does not tell why it collects.");
    note(!sample.pauses, {"long_pauses"}, "Its single pauses are not known.");
    note(is_jvm && sample.gc_shows_as_safepoints, {"slow_safepoints"},
         "This collector's pauses cannot be told from other safepoints.");
    note(!whole.starved_cores.figure(), {"cpu_starved"},
         "The kernel does not tell for how long its threads waited.");
    note(!sample.scheduling.limit, {"cpu_throttled", "memory_limit"}, "Its cgroup could not be read.");
    note(observation.ended() && !observation.ended().value_or(Ended{}).oom_killed, {"oom_killed"},
         "It has ended, and its cgroup could no longer be read.");
    return all;
}

/// A finding that was made despite a blind spot is not listed as unjudged.
void drop_found(std::vector<Unjudged>& all, const std::vector<Finding>& findings) {
    for (Unjudged& unjudged : all) {
        std::erase_if(unjudged.ids, [&](std::string_view id) { return has_finding(findings, id); });
    }
    std::erase_if(all, [](const Unjudged& unjudged) { return unjudged.ids.empty(); });
}

/// The collecting that another trouble causes says nothing about the size that the heap needs.
HeapAdvice unless_distorted(HeapAdvice advice, const std::vector<Finding>& findings, const LiveTrend& trend) {
    for (const std::string_view id : {"leak", "explicit_gc", "humongous", "metaspace"}) {
        if (has_finding(findings, id)) {
            return {.text = fmt::format("None until {} is dealt with.", id)};
        }
    }
    if (has_finding(findings, "oom_killed")) {
        return {.text = "None: it was killed before the load that killed it could be measured."};
    }
    if (trend.kind == LiveTrend::Kind::unclear && !has_finding(findings, "heap_too_small")) {
        return {.text = "None while the live set may still be growing."};
    }
    return advice;
}

std::string verdict_of(const std::vector<Finding>& findings, bool is_long_enough) {
    if (findings.empty()) {
        return is_long_enough ? "Nothing found." : "Too little was seen to judge.";
    }
    switch (findings.front().gravity) {
        case Gravity::killed:
            return "It was killed for want of memory.";
        case Gravity::will_die:
            return "It is running out of memory.";
        case Gravity::slowed:
            return "It runs slower than it could.";
        case Gravity::at_risk:
            return "It runs well now, but may be killed later.";
        default:
            return "It stops for long at times.";
    }
}

}  // namespace

Diagnosis diagnose(const Observation& observation, double gc_target) {
    const Period whole = observation.whole();
    const auto room = room_in_heap(observation.latest(), whole);
    const LiveTrend trend = room ? live_trend(observation, *room) : LiveTrend{};
    const bool is_long_enough = whole.elapsed >= threshold::shortest_watch;

    Diagnosis diagnosis{.verdict = {},
                        .findings = memory_dangers(observation, whole, trend),
                        .key_figures = key_figures_of(observation, whole),
                        .advice = {.text = "None: too little was seen."}};
    if (is_long_enough) {
        const HeapAdvice advice = advise_heap(observation, whole, gc_target);
        diagnosis.findings.append_range(all_slowdowns(observation, whole, advice) | std::views::as_rvalue);
        diagnosis.advice = unless_distorted(advice, diagnosis.findings, trend);
        diagnosis.unjudged = blind_spots(observation, whole, trend);
    } else {
        diagnosis.unjudged.push_back(
            {{"heap_too_small", "leak", "explicit_gc", "humongous", "metaspace", "long_pauses",
              "slow_safepoints", "single_threaded_gc", "cpu_throttled", "cpu_starved"},
             fmt::format("It was watched for less than {} s.", Seconds{threshold::shortest_watch}.count())});
    }
    drop_found(diagnosis.unjudged, diagnosis.findings);
    std::ranges::stable_sort(diagnosis.findings, {}, [](const Finding& finding) {
        return std::pair{finding.gravity, -finding.cost};
    });
    diagnosis.verdict = verdict_of(diagnosis.findings, is_long_enough);
    return diagnosis;
}

}  // namespace pdstat
