#include "jstat_like/views/figure_text.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ctime>

namespace pdstat {

std::string_view mark_of(Bound bound) {
    switch (bound) {
        case Bound::lower:
            return ">=";
        case Bound::upper:
            return "<=";
        case Bound::estimate:
            return "~";
        default:
            return "";
    }
}

MaybeFigure<double> as_number(const MaybeFigure<Bytes>& size) {
    return size ? MaybeFigure<double>{{static_cast<double>(size->value), size->bound}} : std::nullopt;
}

double seconds_since_1970(WallTime time) {
    return Seconds{std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch())}.count();
}

std::string size_text(std::optional<double> bytes) {
    if (!bytes) {
        return "-";
    }
    double size = *bytes;
    std::string_view units = "BKMGTPE";
    while (size >= 999.5 && units.size() > 1) {
        size /= 1024;
        units.remove_prefix(1);
    }
    return fmt::format("{:.{}f}{}", size, size < 99.95 && units.front() != 'B' ? 1 : 0, units.front());
}

std::string size_text(std::optional<Bytes> bytes) {
    return size_text(bytes ? std::optional{static_cast<double>(*bytes)} : std::nullopt);
}

std::string percent_text(std::optional<double> share) {
    return share ? fmt::format("{:.1f}", *share * 100) : "-";
}

std::string cores_text(std::optional<double> cores) { return cores ? fmt::format("{:.2f}", *cores) : "-"; }

std::string seconds_text(std::optional<Seconds> time, int places) {
    return time ? fmt::format("{:.{}f}", time->count(), places) : "-";
}

std::string time_text(std::optional<Seconds> time) {
    if (!time) {
        return "-";
    }
    const double seconds = time->count();
    const auto in_two_units = [seconds](double large, char large_unit, double small, char small_unit) {
        return fmt::format("{:.0f}{}{:02.0f}{}", std::floor(seconds / large), large_unit,
                           std::floor(std::fmod(seconds, large) / small), small_unit);
    };
    if (seconds > 0 && seconds < 0.0001) {  // as a concurrent collector's pauses are
        return fmt::format("{:.3f}ms", seconds * 1000);
    }
    if (seconds < 1) {
        return fmt::format("{:.{}f}ms", seconds * 1000, seconds < 0.1 ? 1 : 0);
    }
    if (seconds < 60) {
        return fmt::format("{:.2f}s", seconds);
    }
    if (seconds < 3600) {
        return in_two_units(60, 'm', 1, 's');
    }
    return seconds < 86400 ? in_two_units(3600, 'h', 60, 'm') : in_two_units(86400, 'd', 3600, 'h');
}

std::string clock_text(WallTime time, bool millis) {
    const auto whole = std::chrono::floor<std::chrono::seconds>(time);
    const std::time_t since_1970 = std::chrono::system_clock::to_time_t(whole);
    std::tm local{};
    ::localtime_r(&since_1970, &local);
    const std::string text = fmt::format("{:02}:{:02}:{:02}", local.tm_hour, local.tm_min, local.tm_sec);
    return millis ? fmt::format("{}.{:03}", text, (time - whole) / std::chrono::milliseconds{1}) : text;
}

}  // namespace pdstat
