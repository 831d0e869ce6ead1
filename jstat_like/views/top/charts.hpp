// Figures as colours, bars and charts. Whatever is unknown is a gap.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "jstat_like/sample/sample.hpp"
#include "jstat_like/views/top/history.hpp"
#include "jstat_like/views/top/styled_text.hpp"

namespace pdstat::top {

/// Good below `warning`, a warning below `bad`, and otherwise bad. Faint if the share is unknown.
[[nodiscard]] Style style_for(std::optional<double> share, double warning, double bad);

/// `width` columns: used, then committed, then the rest of the maximum.
[[nodiscard]] Line memory_bar(const MemoryUse& use, std::size_t width);

/// The latest `width` samples, newest on the right, where `full` fills the height.
[[nodiscard]] std::string sparkline(const Series& series, std::size_t width, double full);

}  // namespace pdstat::top
