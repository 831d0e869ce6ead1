#include "jstat_like/analysis/heap_advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "jstat_like/analysis/collector_traits.hpp"
#include "jstat_like/analysis/container_fit.hpp"
#include "jstat_like/analysis/rates.hpp"
#include "jstat_like/analysis/remedies.hpp"
#include "jstat_like/analysis/thresholds.hpp"
#include "jstat_like/sample/groups.hpp"

namespace pdstat {
namespace {

/// What GC costs at each size of the heap. A collection's cost follows from what survives it, and so is taken
/// to stay the same. Collections come as often as allocation fills the room for new objects, and as promotion
/// fills the room for old ones.
struct CostModel {
    HeapLayout layout = HeapLayout::one_space;
    double heap = 0, live = 0;
    /// The CPU time of each kind of collection, divided by the application's.
    double young_cost = 0, old_cost = 0;
    double least_heap = 0;
    /// False if the heap is so full that it is collected whole more often than not.
    bool is_measured = true;

    [[nodiscard]] double gc_share_at(double size) const {
        const double cost =
            young_cost * young_room(heap) / young_room(size) + old_cost * old_room(heap) / old_room(size);
        return cost / (1 + cost);
    }

private:
    // The shares are HotSpot's defaults: NewRatio, G1MaxNewSizePercent, G1ReservePercent and
    // InitiatingHeapOccupancyPercent.
    [[nodiscard]] double young_room(double size) const {
        return layout == HeapLayout::regions ? std::clamp(0.9 * size - live, size / 20, 0.6 * size)
                                             : size / 3;
    }
    [[nodiscard]] double old_room(double size) const {
        const double share = layout == HeapLayout::generations ? 2.0 / 3 : 1;
        return std::max((layout == HeapLayout::regions ? 0.45 : share) * size - live, size / 100);
    }
};

/// The CPU time that went into marking between pauses, in cores.
double marking_cores(const Observation& observation, const Period& period) {
    const auto index =
        static_cast<std::size_t>(std::ranges::find(observation.groups(), perfdata::names::group::conc_mark) -
                                 observation.groups().begin());
    return index < period.group_cores.size() ? period.group_cores[index].or_zero() : 0;
}

std::optional<CostModel> model_of(const Observation& observation, const Period& period) {
    const CollectorTraits traits = traits_of(observation.latest().description);
    PauseTotal young;
    PauseTotal old;
    for (const auto& [label, total] : std::views::zip(observation.labels(), period.pauses)) {
        if (label.kind == PauseKind::gc) {
            (label.collector == traits.young_pauses ? young : old) += total;
        }
    }
    const auto live = period.live();
    const auto share = period.gc_share();
    if (!live || !share || share->bound != Bound::exact || !(period.committed.or_zero() > 0) ||
        std::max(young.count + old.count, period.whole_collections) < threshold::advice_pauses ||
        Rates{.cores = period.cores.or_zero()}.is_idle()) {
        return std::nullopt;
    }
    const double cost = share->value / std::max(1 - share->value, 0.01);
    const double in_pauses =
        std::max(1 - marking_cores(observation, period) / period.gc_cores.or_zero(), 0.0);
    const double young_part = young.time > Seconds{} ? in_pauses * young.time / (young.time + old.time) : 0;
    const bool has_generations = traits.layout == HeapLayout::generations;
    const auto live_bytes = static_cast<double>(live->value);
    return CostModel{.layout = traits.layout,
                     .heap = period.committed.or_zero(),
                     .live = live_bytes,
                     .young_cost = cost * young_part,
                     .old_cost = cost * (1 - young_part),
                     .least_heap = live_bytes * (has_generations && period.whole_collections == 0
                                                     ? threshold::least_heap_per_uncollected
                                                     : threshold::least_heap_per_live),
                     .is_measured = !has_generations || young.count >= old.count ||
                                    live_bytes * threshold::roomy_heap_per_live < period.committed.or_zero()};
}

/// The heap size that one period asks for, with a sentence on what else than the target has set it.
struct Sizing {
    CostModel model;
    double size = 0;
    std::string_view remark{};
};

Sizing size_for(const CostModel& model, double gc_target, bool stalls) {
    if (!model.is_measured) {
        return {model, std::max(model.live * threshold::roomy_heap_per_live, model.heap * 1.5),
                " The heap is too full to measure its costs, so this is a first step: ask again after it."};
    }
    Sizing sizing{model,
                  std::max({model.least_heap, stalls ? 2 * model.heap : 0, double{threshold::least_heap}})};
    if (model.gc_share_at(sizing.size) < gc_target) {
        sizing.remark = " Less would leave too little room above what is alive.";
    }
    if (const double least = model.heap / threshold::longest_step_down; sizing.size < least) {
        sizing.size = least;
        sizing.remark =
            model.gc_share_at(least) < gc_target ? " Less may do too: ask again after this step." : "";
    }
    while (model.gc_share_at(sizing.size) > gc_target) {
        if (sizing.size >= model.heap * threshold::longest_step) {
            sizing.remark = " The target needs still more, so this is a first step: ask again after it.";
            break;
        }
        sizing.size *= 1.02;
    }
    return sizing;
}

std::optional<Sizing> largest_sizing(const Observation& observation, const Period& whole, double gc_target) {
    std::vector<Period> periods = observation.stretches();
    periods.push_back(whole);
    const double least_heap = static_cast<double>(value_of(observation.present_live()).value_or(0)) *
                              threshold::least_heap_per_uncollected;
    std::optional<Sizing> largest;
    for (const Period& period : periods) {
        if (auto model = model_of(observation, period)) {
            model->least_heap = std::max(model->least_heap, least_heap);
            const Sizing sizing =
                size_for(*model, gc_target, period.allocation_stalled.or_zero() >= threshold::stalled_share);
            largest = !largest || sizing.size > largest->size ? sizing : largest;
        }
    }
    return largest;
}

}  // namespace

std::optional<Bytes> asked_max_heap(const Sample& sample) {
    const auto& max = sample.memory.heap.max;
    return max ? std::optional{whole_mebibytes(static_cast<double>(*max) *
                                               traits_of(sample.description).asked_per_usable)}
               : std::nullopt;
}

HeapAdvice advise_heap(const Observation& observation, const Period& whole, double gc_target) {
    const Description& description = observation.latest().description;
    if (traits_of(description).layout == HeapLayout::unknown) {
        return {.text =
                    "None: pdstat cannot tell how this collector's cost follows from the heap's maximum."};
    }
    const auto sizing = largest_sizing(observation, whole, gc_target);
    if (!sizing) {
        return {.text = fmt::format("None: too little was seen. It takes {} collections under load.",
                                    threshold::advice_pauses)};
    }
    const ContainerFit container{description, whole};
    const Bytes wanted = whole_mebibytes(sizing->size);
    const Bytes size = std::min(wanted, container.largest_heap().value_or(wanted));
    const std::string limit = size_in_words(container.limit_needed_by(wanted));
    if (size < wanted && static_cast<double>(size) < sizing->model.least_heap) {
        return {.wanted_heap = wanted,
                .text = fmt::format("None fits the container. Raise its memory limit to {}, and set {}.",
                                    limit, fixed_heap_setting(description, wanted))};
    }
    HeapAdvice advice{.max_heap = size, .wanted_heap = wanted, .text = fixed_heap_setting(description, size)};
    if (sizing->model.is_measured) {
        advice.text += fmt::format(" would leave GC about {:.2g}% of the CPU time at this load",
                                   sizing->model.gc_share_at(static_cast<double>(size)) * 100);
    }
    advice.text += size < wanted
                       ? fmt::format(". No more fits the container; the target needs {} and a limit of {}.",
                                     size_in_words(wanted), limit)
                       : fmt::format(".{}", sizing->remark);
    return advice;
}

}  // namespace pdstat
