// The rules behind each finding.
#pragma once

#include <vector>

#include "jstat_like/analysis/diagnosis.hpp"
#include "jstat_like/analysis/leak.hpp"

namespace pdstat {

/// Adds a figure, if it is known.
template <typename Value>
void add_evidence(std::vector<Evidence>& evidence, std::string_view key, std::string_view label,
                  Evidence::Unit unit, const MaybeFigure<Value>& figure) {
    if (figure) {
        if constexpr (std::is_same_v<Value, Seconds>) {
            evidence.push_back({key, label, unit, {figure->value.count(), figure->bound}});
        } else {
            evidence.push_back({key, label, unit, {static_cast<double>(figure->value), figure->bound}});
        }
    }
}

/// What slowed the process during one period: its collections, its stops, or a want of CPU.
[[nodiscard]] std::vector<Finding> slowdowns_in(const Observation& observation, const Period& period,
                                                const HeapAdvice& advice);

/// What has ended the process, or will: a leak, or its container's limit.
[[nodiscard]] std::vector<Finding> memory_dangers(const Observation& observation, const Period& whole,
                                                  const LiveTrend& trend);

}  // namespace pdstat
