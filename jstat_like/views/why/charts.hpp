// The page's charts, as SVG on one time axis.
#pragma once

#include <string>

#include "jstat_like/analysis/observation.hpp"

namespace pdstat::why {

/// An element that holds them all, with the values that the page's script shows under the pointer. Empty if
/// no time was watched.
[[nodiscard]] std::string charts_of(const Observation& observation);

}  // namespace pdstat::why
