// How large a heap should be.
#pragma once

#include <optional>
#include <string>

#include "jstat_like/analysis/observation.hpp"

namespace pdstat {

struct HeapAdvice {
    /// As the runtime's flag takes it. Nothing if there is no advice.
    std::optional<Bytes> max_heap{};
    /// The same, had the container's limit not stood in the way.
    std::optional<Bytes> wanted_heap{};
    /// GC's share of the CPU time at that size.
    std::optional<double> expected_gc_share{};
    /// The flags and what set their size, or why there is no advice.
    std::string text{};
};

/// The size to ask for that would give the heap its present maximum.
[[nodiscard]] std::optional<Bytes> asked_max_heap(const Sample& sample);

/// The largest heap to ask for that leaves a margin within the container. Nothing without a limit.
[[nodiscard]] std::optional<Bytes> largest_fitting_heap(const Period& period);

/// The container's limit that a heap of this size needs.
[[nodiscard]] Bytes limit_needed_by(Bytes heap, const Period& period);

/// The least heap at which GC would take `gc_target` of the CPU time, in the stretch that needs the most.
[[nodiscard]] HeapAdvice advise_heap(const Observation& observation, double gc_target);

}  // namespace pdstat
