#include "jstat_like/views/top/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pdstat::top {
namespace {

std::string repeated(std::string_view text, std::size_t times) {
    std::string all;
    for (; times > 0; --times) {
        all += text;
    }
    return all;
}

}  // namespace

std::string size_text(std::optional<std::int64_t> bytes) {
    if (!bytes) {
        return "-";
    }
    auto size = static_cast<double>(*bytes);
    std::string_view units = "BKMGTPE";
    while (size >= 999.5) {
        size /= 1024;
        units.remove_prefix(1);
    }
    return fmt::format("{:.{}f}{}", size, size < 99.95 && units.front() != 'B' ? 1 : 0, units.front());
}

std::string percent_text(std::optional<double> share) {
    return share ? fmt::format("{:.1f}", *share * 100) : "-";
}

std::string cores_text(std::optional<double> cores) { return cores ? fmt::format("{:.2f}", *cores) : "-"; }

std::string time_text(std::optional<Seconds> time) {
    if (!time) {
        return "-";
    }
    const double seconds = time->count();
    const auto in_two_units = [seconds](double large, char large_unit, double small, char small_unit) {
        return fmt::format("{:.0f}{}{:02.0f}{}", std::floor(seconds / large), large_unit,
                           std::floor(std::fmod(seconds, large) / small), small_unit);
    };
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

Style style_for(std::optional<double> share, double warning, double bad) {
    if (!share) {
        return Style::faint;
    }
    if (*share >= bad) {
        return Style::bad;
    }
    return *share >= warning ? Style::warning : Style::good;
}

Line memory_bar(const std::optional<MemoryUse>& use, std::size_t width) {
    const auto whole = static_cast<double>(use ? std::max(use->max.value_or(0), use->committed) : 0);
    if (!use || whole <= 0) {
        return {{.text = std::string(width, ' ')}};
    }
    const auto columns = [&](std::int64_t bytes) {
        const double share = std::clamp(static_cast<double>(bytes) / whole, 0.0, 1.0);
        return static_cast<std::size_t>(std::lround(share * static_cast<double>(width)));
    };
    const std::size_t used = columns(use->used);
    const std::size_t committed = std::max(used, columns(use->committed));
    // Without a maximum, being full only means that it is about to grow.
    const Style style = use->max ? style_for(static_cast<double>(use->used) / whole, 0.75, 0.9) : Style::good;
    return {{repeated(glyph("■", "|"), used), style},
            {repeated(glyph("─", "-"), committed - used), Style::faint},
            {repeated(glyph("·", "."), width - committed), Style::faint}};
}

std::string sparkline(const Series& series, std::size_t width, double full) {
    constexpr std::size_t level_count = 8;
    const std::string_view levels = glyph("▁▂▃▄▅▆▇█", "_.-:=+*#");
    const std::size_t level_bytes = levels.size() / level_count;
    const auto samples = series.latest(width);
    std::string line(width - samples.size(), ' ');
    for (const float sample : samples) {
        if (std::isnan(sample)) {
            line += ' ';
            continue;
        }
        const double share = full > 0 ? std::clamp(sample / full, 0.0, 1.0) : 0;
        const auto level = static_cast<std::size_t>(std::lround(share * (level_count - 1)));
        line += levels.substr(level * level_bytes, level_bytes);
    }
    return line;
}

}  // namespace pdstat::top
