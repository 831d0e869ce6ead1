#pragma once

#include <perfdata/collector.hpp>

#include <cstddef>

namespace perfdata::detail {

/// The value of a CollectorKind, or `undecided`.
using CollectorNumber = std::size_t;

/// Stands in for the collector of a pause until the pause's end says which one it was.
inline constexpr CollectorNumber undecided = collector_kinds;
inline constexpr std::size_t collector_numbers = collector_kinds + 1;

}  // namespace perfdata::detail
