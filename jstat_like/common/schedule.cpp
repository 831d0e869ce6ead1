#include "jstat_like/common/schedule.hpp"

#include <fmt/format.h>
#include <perfdata/error.hpp>

#include <algorithm>

#include "perfdata/os/text.hpp"

namespace pdstat {

using namespace std::chrono_literals;
using perfdata::Errc;
using perfdata::Error;

std::optional<std::int32_t> parse_java_integer(std::string_view word) noexcept {
    const bool has_plus = word.starts_with('+') && !word.starts_with("+-");
    return perfdata::os::parse_integer<std::int32_t>(word.substr(has_plus ? 1 : 0));
}

std::chrono::nanoseconds parse_interval(std::string_view word) {
    std::string_view fraction = word;
    std::chrono::nanoseconds unit = 1ms;
    if (word.ends_with("ms")) {
        fraction.remove_suffix(2);
    } else if (word.ends_with('s')) {
        fraction.remove_suffix(1);
        unit = 1s;
    }
    const std::string_view digits = perfdata::os::take_until(fraction, '.');
    const auto whole = digits.empty() && !fraction.empty() ? 0 : parse_java_integer(digits);
    if (!whole || fraction.find_first_not_of("0123456789") != std::string_view::npos) {
        throw Error{Errc::invalid_argument,
                    fmt::format("Could not convert interval: {}; write it as 250, 250ms, 2s or 1.5s", word)};
    }
    std::chrono::nanoseconds interval = unit * *whole;
    for (const char digit : fraction) {
        unit /= 10;
        interval += unit * (word.starts_with('-') ? '0' - digit : digit - '0');
    }
    return interval;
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
