#include "jstat_like/views/top/charts.hpp"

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

Style style_for(std::optional<double> share, double warning, double bad) {
    if (!share) {
        return Style::faint;
    }
    if (*share >= bad) {
        return Style::bad;
    }
    return *share >= warning ? Style::warning : Style::good;
}

Line memory_bar(const MemoryUse& use, std::size_t width) {
    const auto in_use = value_of(latest_use(use));
    const auto whole = static_cast<double>(std::max(use.max.value_or(0), use.committed.value_or(0)));
    if (!in_use || whole <= 0) {
        return {{.text = std::string(width, ' ')}};
    }
    const auto columns = [&](std::int64_t bytes) {
        const double share = std::clamp(static_cast<double>(bytes) / whole, 0.0, 1.0);
        return static_cast<std::size_t>(std::lround(share * static_cast<double>(width)));
    };
    const std::size_t used = columns(*in_use);
    const std::size_t committed = std::max(used, columns(use.committed.value_or(0)));
    // Without a maximum, being full only means that it is about to grow.
    const Style style = use.max ? style_for(static_cast<double>(*in_use) / whole, 0.75, 0.9) : Style::good;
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
