// Dates and times of day, as people type and read them.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace pdstat {

/// Both ends belong to it.
struct TimeSpan {
    std::chrono::system_clock::time_point since = std::chrono::system_clock::time_point::min();
    std::chrono::system_clock::time_point until = std::chrono::system_clock::time_point::max();
};

/// Reads `--since` and `--until`, such as `03:00`, `yesterday 03:00`, `-10m` or `2027-01-04T03:00Z`. An empty
/// word leaves that end open. A time of day alone is the latest one up to `now`; for `until`, the first one
/// from `since` on, if that is given. Throws Error.
[[nodiscard]] TimeSpan parse_time_span(std::string_view since, std::string_view until,
                                       std::chrono::system_clock::time_point now);

/// Local time, such as `2027-01-04 03:00:07`.
[[nodiscard]] std::string date_and_time_text(std::chrono::system_clock::time_point time);

}  // namespace pdstat
