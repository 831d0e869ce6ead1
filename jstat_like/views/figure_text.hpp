// Figures as people read them. Whatever is unknown is a dash.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jstat_like/sample/figure.hpp"

namespace pdstat {

/// What stands before a figure with that bound: `>=`, `<=`, `~` or nothing.
[[nodiscard]] std::string_view mark_of(Bound bound);

/// A size as a plain number, for charts and comparisons.
[[nodiscard]] MaybeFigure<double> as_number(const MaybeFigure<Bytes>& size);
/// A time as JSON and CSV give it, rounded down to the millisecond.
[[nodiscard]] double seconds_since_1970(WallTime time);

/// At most five characters, such as `12.3M`, in powers of 1024.
[[nodiscard]] std::string size_text(std::optional<double> bytes);
[[nodiscard]] std::string size_text(std::optional<Bytes> bytes);
/// A share as a percentage, without the sign.
[[nodiscard]] std::string percent_text(std::optional<double> share);
/// To two places.
[[nodiscard]] std::string cores_text(std::optional<double> cores);
/// A bare number of seconds.
[[nodiscard]] std::string seconds_text(std::optional<Seconds> time, int places);
/// Such as `12ms`, `3.40s`, `5m07s` or `2d03h`.
[[nodiscard]] std::string time_text(std::optional<Seconds> time);
/// The local time of day, such as `03:00:07`, or with `millis` `03:00:07.250`.
[[nodiscard]] std::string clock_text(WallTime time, bool millis = false);

}  // namespace pdstat
