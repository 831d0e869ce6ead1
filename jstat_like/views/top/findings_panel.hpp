// What `pdstat why` would say of the process whose details are shown.
#pragma once

#include <cstddef>

#include "jstat_like/analysis/observation.hpp"
#include "jstat_like/views/top/styled_text.hpp"

namespace pdstat::top {

/// A heading with the verdict, then each finding with its evidence and remedy.
[[nodiscard]] Lines findings_panel(const Observation& observation, std::size_t width);

}  // namespace pdstat::top
