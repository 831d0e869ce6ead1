// How large a heap should be.
#pragma once

#include <optional>
#include <string>

#include "jstat_like/analysis/observation.hpp"

namespace pdstat {

struct HeapAdvice {
    /// As the runtime's flag takes it. Nothing if there is no advice.
    std::optional<Bytes> max_heap{};
    /// The size that the target needs, whether or not it fits the container.
    std::optional<Bytes> wanted_heap{};
    /// The flags and what set their size, or why there is no advice.
    std::string text{};
};

/// The size to ask for that would give the heap its present maximum.
[[nodiscard]] std::optional<Bytes> asked_max_heap(const Sample& sample);

/// The least heap at which GC would take `gc_target` of the CPU time, in the stretch that needs the most.
/// `whole` is the observation's whole().
[[nodiscard]] HeapAdvice advise_heap(const Observation& observation, const Period& whole, double gc_target);

}  // namespace pdstat
