#include "jstat_like/common/schedule.hpp"

#include <fmt/format.h>
#include <strings.h>
#include <perfdata/error.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "perfdata/os/text.hpp"

namespace pdstat {

using namespace std::chrono_literals;
using perfdata::Errc;
using perfdata::Error;

std::optional<std::int32_t> parse_java_integer(std::string_view word) noexcept {
    const bool has_plus = word.starts_with('+') && !word.starts_with("+-");
    return perfdata::os::parse_integer<std::int32_t>(word.substr(has_plus ? 1 : 0));
}

namespace {

struct TimeUnit {
    const char* suffix;
    std::chrono::nanoseconds length;
};
constexpr auto time_units =
    std::to_array<TimeUnit>({{"ms", 1ms}, {"s", 1s}, {"m", 1min}, {"h", 1h}, {"d", 24h}});

/// Longer than anything is watched or kept, and short enough to add to a clock.
constexpr std::chrono::hours longest_duration{100 * 365 * 24};

[[noreturn]] void refuse_duration(std::string_view word, std::string_view advice) {
    throw Error{Errc::invalid_argument, fmt::format("Could not convert interval: {}; {}", word, advice)};
}

/// A decimal number, perhaps negative, and a unit in either case. A bare whole number is of `bare_unit`.
std::chrono::nanoseconds parse_time(std::string_view word,
                                    std::optional<std::chrono::nanoseconds> bare_unit) {
    std::string_view fraction = word.substr(0, word.find_first_not_of("+-.0123456789"));
    const std::string suffix{word.substr(fraction.size())};
    const bool has_point = fraction.contains('.');
    const std::string_view digits = perfdata::os::take_until(fraction, '.');
    const auto whole = digits.empty() && !fraction.empty() ? 0 : parse_java_integer(digits);
    const auto* named = std::ranges::find_if(
        time_units, [&](const TimeUnit& one) { return ::strcasecmp(one.suffix, suffix.c_str()) == 0; });
    if (!whole || fraction.find_first_not_of("0123456789") != std::string_view::npos ||
        (named == time_units.end() && !suffix.empty())) {
        refuse_duration(word, "write it as 250ms, 1.5s, 1m, 2h or 7d");
    }
    if (suffix.empty() && (has_point || !bare_unit)) {
        refuse_duration(word, fmt::format("give it a unit, as in {}s", word));
    }
    std::chrono::nanoseconds unit = suffix.empty() ? bare_unit.value_or(1ms) : named->length;
    if (std::abs(std::int64_t{*whole}) > longest_duration / unit) {
        refuse_duration(word, "the longest is 100 years");
    }
    std::chrono::nanoseconds time = unit * *whole;
    for (const char digit : fraction) {
        unit /= 10;
        time += unit * (word.starts_with('-') ? '0' - digit : digit - '0');
    }
    return time;
}

}  // namespace

std::chrono::nanoseconds parse_interval(std::string_view word) { return parse_time(word, 1ms); }

std::chrono::nanoseconds parse_duration(std::string_view word) {
    const std::chrono::nanoseconds duration = parse_time(word, std::nullopt);
    if (duration <= 0s) {
        refuse_duration(word, "it must be longer than zero");
    }
    return duration;
}

Schedule parse_schedule(std::string_view interval, std::string_view count) {
    // As in jstat, -1 stands for a word that is left out.
    const auto samples = count.empty() ? -1 : parse_java_integer(count);
    if (!samples) {
        throw Error{Errc::invalid_argument,
                    fmt::format("illegal count value: {}; give a whole number", count)};
    }
    const std::chrono::nanoseconds step = interval.empty() ? -1ms : parse_interval(interval);
    if (step == -1ms && samples == -1) {
        return {};
    }
    return {.interval = std::max(step, 0ns),
            .count = *samples > 0 ? std::optional<std::int64_t>{*samples} : std::nullopt};
}

}  // namespace pdstat
