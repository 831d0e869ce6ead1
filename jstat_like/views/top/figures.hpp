// Numbers as text, bars and charts. Whatever is unknown is a dash or a gap.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "jstat_like/model/metrics.hpp"
#include "jstat_like/views/top/history.hpp"
#include "jstat_like/views/top/page.hpp"

namespace pdstat::top {

/// At most five characters, such as `12.3M`, in powers of 1024.
[[nodiscard]] std::string size_text(std::optional<std::int64_t> bytes);
/// A share as a percentage, without the sign.
[[nodiscard]] std::string percent_text(std::optional<double> share);
/// To two places.
[[nodiscard]] std::string cores_text(std::optional<double> cores);
/// Such as `12ms`, `3.40s`, `5m07s` or `2d03h`.
[[nodiscard]] std::string time_text(std::optional<Seconds> time);

/// Calm up to `warning`, and alarming from `bad`.
[[nodiscard]] Style style_for(std::optional<double> share, double warning, double bad);

/// `width` columns: used, then committed, then the rest of the maximum.
[[nodiscard]] Line memory_bar(const std::optional<MemoryUse>& use, std::size_t width);

/// The latest `width` samples, newest on the right, where `full` fills the height.
[[nodiscard]] std::string sparkline(const Series& series, std::size_t width, double full);

}  // namespace pdstat::top
