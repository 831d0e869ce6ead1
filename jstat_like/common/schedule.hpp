// INTERVAL and COUNT, as jstat reads them.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

namespace pdstat {

/// When to sample.
struct Schedule {
    std::chrono::nanoseconds interval{};    ///< Zero: without a break.
    std::optional<std::int64_t> count = 1;  ///< Nothing: without end.
};

/// A signed 32-bit decimal, perhaps with a plus sign, as Java reads one.
[[nodiscard]] std::optional<std::int32_t> parse_java_integer(std::string_view word) noexcept;

/// `250` and `250ms` are milliseconds; `2s` and `1.5s` seconds. May be negative. Throws Error.
[[nodiscard]] std::chrono::nanoseconds parse_interval(std::string_view word);

/// An empty word is one that was not given. Throws Error.
[[nodiscard]] Schedule parse_schedule(std::string_view interval, std::string_view count);

}  // namespace pdstat
