#include "jstat_like/common/times.hpp"

#include <fmt/format.h>
#include <perfdata/error.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <ctime>
#include <optional>

#include "jstat_like/common/schedule.hpp"
#include "perfdata/os/text.hpp"

namespace pdstat {
namespace {

using Instant = std::chrono::system_clock::time_point;

std::tm local_parts(Instant time) {
    const std::time_t seconds = std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
    std::tm parts{};
    ::localtime_r(&seconds, &parts);
    return parts;
}

/// Reads one TIME.
class TimeParser {
public:
    TimeParser(std::string_view word, Instant now) : word_{word}, now_{now}, parts_{local_parts(now)} {
        // In lower case, with single spaces, and none at the ends.
        for (const char letter : word) {
            if (std::isspace(static_cast<unsigned char>(letter)) == 0) {
                text_ += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
            } else if (!text_.empty() && !text_.ends_with(' ')) {
                text_ += ' ';
            }
        }
        text_.resize(text_.size() - (text_.ends_with(' ') ? 1 : 0));
        rest_ = text_;
    }

    /// A time of day alone is the first from `after` on, if that is given.
    Instant parse(std::optional<Instant> after) {
        if (rest_ == "now") {
            return now_;
        }
        if (rest_.starts_with('-') || rest_.ends_with(" ago")) {
            return now_ - time_ago();
        }
        if (take("@") ||
            (rest_.find_first_not_of("0123456789.") == std::string_view::npos && rest_.size() >= 10)) {
            return since_1970();
        }
        const bool has_day = take_day();
        const bool has_time = take_time_of_day();
        take_zone();
        const bool has_later_day = !has_day && take_day();
        if (!rest_.empty() || (!has_day && !has_time)) {
            refuse();
        }
        return has_day || has_later_day ? on_named_day() : nearest_day(after);
    }

private:
    [[noreturn]] void refuse() const {
        throw perfdata::Error{
            perfdata::Errc::invalid_argument,
            fmt::format("{} is no time; write it as 03:00, 'yesterday 03:00', -10m, 2027-01-04 "
                        "or 2027-01-04T03:00:00Z",
                        word_)};
    }

    bool take(std::string_view prefix) { return perfdata::os::take_prefix(rest_, prefix); }

    /// A number of so many digits, and no more than `most`.
    std::int64_t take_number(std::size_t fewest_digits, std::size_t most_digits, std::int64_t most) {
        std::int64_t number = 0;
        std::size_t digits = 0;
        for (; digits < most_digits && starts_with_digit(); ++digits, rest_.remove_prefix(1)) {
            number = number * 10 + (rest_.front() - '0');
        }
        if (digits < fewest_digits || number > most) {
            refuse();
        }
        return number;
    }

    int take_part(std::size_t fewest_digits, int most) {
        return static_cast<int>(take_number(fewest_digits, 2, most));
    }

    [[nodiscard]] bool starts_with_digit() const {
        return !rest_.empty() && rest_.front() >= '0' && rest_.front() <= '9';
    }

    void take_fraction() {
        if (take(".") || take(",")) {
            for (std::chrono::nanoseconds unit = std::chrono::seconds{1}; starts_with_digit();) {
                unit /= 10;
                fraction_ += unit * take_number(1, 1, 9);
            }
        }
    }

    Instant since_1970() {
        const std::chrono::seconds seconds{take_number(1, 10, 4'000'000'000)};
        take_fraction();
        if (!rest_.empty()) {
            refuse();
        }
        return Instant{seconds + fraction_};
    }

    /// Such as `-1h30m` or `10 minutes ago`.
    std::chrono::nanoseconds time_ago() {
        constexpr auto units = std::to_array<std::pair<std::string_view, std::string_view>>({{"ms", "ms"},
                                                                                             {"seconds", "s"},
                                                                                             {"secs", "s"},
                                                                                             {"minutes", "m"},
                                                                                             {"mins", "m"},
                                                                                             {"hours", "h"},
                                                                                             {"hrs", "h"},
                                                                                             {"days", "d"}});
        constexpr std::chrono::years longest{50};
        if (!take("-")) {
            rest_.remove_suffix(std::string_view{" ago"}.size());
        }
        const auto take_all = [this](std::string_view letters) {
            const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(letters));
            rest_.remove_prefix(taken.size());
            take(" ");
            return taken;
        };
        std::chrono::nanoseconds total{};
        do {
            const std::string_view number = take_all("0123456789.");
            const std::string_view name = take_all("abcdefghijklmnopqrstuvwxyz");
            const auto* unit = std::ranges::find_if(units, [&](const auto& one) {
                return one.first.starts_with(name) && (one.first != "ms" || name == "ms");
            });
            if (number.empty() || name.empty() || unit == units.end() || total > longest) {
                refuse();
            }
            total += parse_interval(fmt::format("{}{}", number, unit->second));
        } while (!rest_.empty());
        return total;
    }

    bool take_day() {
        if (take("yesterday")) {
            days_back_ = 1;
        } else if (rest_.size() > 4 && rest_[4] == '-' && rest_.find_first_not_of("0123456789") == 4) {
            const int year = static_cast<int>(take_number(4, 4, 2095));
            take("-");
            const int month = take_part(1, 12);
            const int day = take("-") ? take_part(1, 31) : 0;
            if (year < 1970 || !(std::chrono::year{year} / month / day).ok()) {
                refuse();
            }
            parts_.tm_year = year - 1900;
            parts_.tm_mon = month - 1;
            parts_.tm_mday = day;
            has_date_ = true;
        } else if (!take("today")) {
            return false;
        }
        std::ignore = take(" at ") || take(" ") || take("t");
        return true;
    }

    bool take_time_of_day() {
        if (!starts_with_digit()) {
            return false;
        }
        hour_ = take_part(1, 24);
        const bool has_minutes = take(":");
        minute_ = has_minutes ? take_part(2, 59) : 0;
        if (has_minutes && take(":")) {
            second_ = take_part(2, 60);
            take_fraction();
        }
        take(" ");
        const bool is_afternoon = take("pm");
        const bool has_half_day = is_afternoon || take("am");
        if (has_half_day ? hour_ < 1 || hour_ > 12 : !has_minutes || (hour_ == 24 && minute_ + second_ > 0)) {
            refuse();
        }
        hour_ = has_half_day ? hour_ % 12 + (is_afternoon ? 12 : 0) : hour_;
        take(" ");
        return true;
    }

    void take_zone() {
        if (take("z") || take("utc") || take("gmt")) {
            zone_ = std::chrono::minutes{0};
        }
        if (const bool is_west = take("-"); is_west || take("+")) {
            const std::chrono::hours hours{take_part(1, 23)};
            take(":");
            zone_ = (hours + std::chrono::minutes{take_part(0, 59)}) * (is_west ? -1 : 1);
        }
        take(" ");
    }

    /// The date that the zone's clocks show at that time.
    [[nodiscard]] std::tm date_at(Instant time) const {
        if (!zone_) {
            return local_parts(time);
        }
        const std::time_t seconds = std::chrono::system_clock::to_time_t(time + *zone_);
        std::tm parts{};
        ::gmtime_r(&seconds, &parts);
        return parts;
    }

    [[nodiscard]] Instant on_day(std::tm parts, int days_later) const {
        parts.tm_mday += days_later;
        parts.tm_hour = hour_;
        parts.tm_min = minute_;
        parts.tm_sec = second_;
        parts.tm_isdst = -1;
        const std::chrono::seconds seconds{zone_ ? ::timegm(&parts) : std::mktime(&parts)};
        return Instant{seconds - zone_.value_or(std::chrono::minutes{0}) + fraction_};
    }

    [[nodiscard]] Instant on_named_day() const {
        return on_day(has_date_ ? parts_ : date_at(now_), -days_back_);
    }

    [[nodiscard]] Instant nearest_day(std::optional<Instant> after) const {
        const std::tm date = date_at(after.value_or(now_));
        const Instant same_day = on_day(date, 0);
        if (after) {
            return same_day >= *after ? same_day : on_day(date, 1);
        }
        return same_day <= now_ ? same_day : on_day(date, -1);
    }

    std::string_view word_;
    Instant now_;
    std::string text_;
    std::string_view rest_;
    std::tm parts_;
    bool has_date_ = false;
    int days_back_ = 0, hour_ = 0, minute_ = 0, second_ = 0;
    std::chrono::nanoseconds fraction_{};
    std::optional<std::chrono::minutes> zone_;  // east of Greenwich
};

}  // namespace

TimeSpan parse_time_span(std::string_view since, std::string_view until, Instant now) {
    TimeSpan span;
    if (!since.empty()) {
        span.since = TimeParser{since, now}.parse(std::nullopt);
    }
    if (!until.empty()) {
        span.until = TimeParser{until, now}.parse(since.empty() ? std::nullopt : std::optional{span.since});
    }
    if (span.until < span.since) {
        throw perfdata::Error{perfdata::Errc::invalid_argument,
                              fmt::format("--until {} is before --since {}", date_and_time_text(span.until),
                                          date_and_time_text(span.since))};
    }
    return span;
}

std::string date_and_time_text(Instant time) {
    const std::tm parts = local_parts(time);
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%F %T", &parts)};
}

}  // namespace pdstat
