// Durations, and INTERVAL and COUNT as jstat reads them.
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
    /// If set, sampling ends with a sample this long after the first.
    std::optional<std::chrono::nanoseconds> duration{};
    /// Whether SIGINT and SIGTERM end the sampling, after one more sample, and not the program.
    bool ends_on_signal = false;
};

/// A signed 32-bit decimal, perhaps with a plus sign, as Java reads one.
[[nodiscard]] std::optional<std::int32_t> parse_java_integer(std::string_view word) noexcept;

/// A positive time with a unit, in either case: `250ms`, `1.5s`, `1m`, `2h` or `7d`. Throws Error.
[[nodiscard]] std::chrono::nanoseconds parse_duration(std::string_view word);

/// A duration, or as in jstat a whole number of milliseconds. May be zero or negative. Throws Error.
[[nodiscard]] std::chrono::nanoseconds parse_interval(std::string_view word);

/// An empty word is one that was not given. Throws Error.
[[nodiscard]] Schedule parse_schedule(std::string_view interval, std::string_view count);

}  // namespace pdstat
