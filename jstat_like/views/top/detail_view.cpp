#include "jstat_like/views/top/detail_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "jstat_like/counters/counter_lines.hpp"
#include "jstat_like/views/top/figures.hpp"

namespace pdstat::top {
namespace {

constexpr std::size_t label_width = 24;
constexpr std::size_t figures_width = label_width + 29;  // as figures() gives it

/// A label and three figures.
std::string figures(std::string_view label, std::string_view first, std::string_view second,
                    std::string_view third) {
    return fmt::format("{}{:>9}{:>9}{:>9}  ", fit(label, label_width), first, second, third);
}

}  // namespace

DetailView::DetailView(const Row& row, std::string_view search, std::size_t width)
    : width_{width}, counters_{sorted_counters(row.host.process.snapshot)} {
    if (search.empty()) {
        add_memory(row);
        add_cpu(row);
        add_pauses(row);
        add_command_line(row);
    }
    const std::size_t all = counters_.size();
    std::erase_if(counters_, [search](const perfdata::Entry& entry) {
        return !mentions(entry.name, search) && !mentions(entry.text, search);
    });
    add_heading(fmt::format("COUNTERS  {} of {}{}", counters_.size(), all,
                            row.host.metrics.stalled ? ", stale" : ""));
}

Line DetailView::line(std::size_t number) const {
    if (number < overview_.size()) {
        return overview_[number];
    }
    const perfdata::Entry& entry = counters_.at(number - overview_.size());
    const std::size_t most_bytes = 4 * width_;
    const std::string name = displayable(entry.name.substr(0, most_bytes));
    return {{fmt::format("{} ", fit(name, std::max(width_of(name), figures_width - 1)))},
            entry.is_text() ? Span{displayable(entry.text.substr(0, most_bytes)), Style::accent}
                            : Span{std::to_string(entry.integer), Style::strong}};
}

Line DetailView::title(const Row& row) {
    const Metrics& metrics = row.host.metrics;
    const std::string& container = metrics.identity.container_id;
    return {
        {fmt::format("{} {}  ", row.host.process.pid, row.name), Style::strong},
        {metrics.stalled ? "stalled  " : "", Style::warning},
        {row.runtime, Style::accent},
        {fmt::format("  user {}  up {}  {} threads  RSS {}", row.user, time_text(metrics.uptime),
                     row.host.process.stat.thread_count, size_text(row.host.process.stat.resident_bytes))},
        {container.empty() ? "" : fmt::format("  container {}", displayable(container.substr(0, 12)))}};
}

std::size_t DetailView::chart_width() const { return width_ - std::min(width_, figures_width); }

void DetailView::add_heading(std::string_view text) {
    overview_.push_back({{fit(text, width_), Style::heading}});
}

void DetailView::add_memory(const Row& row) {
    const auto add_pool = [this](std::string_view label, const MemoryUse& use, Style style) {
        Line line{{figures(label, size_text(use.used), size_text(use.committed), size_text(use.max)), style}};
        std::ranges::move(memory_bar(use, chart_width()), std::back_inserter(line));
        overview_.push_back(std::move(line));
    };
    add_heading(figures("MEMORY", "USED", "SIZE", "MAX"));
    for (const MemoryArea area : {MemoryArea::heap, MemoryArea::non_heap}) {
        const auto& heap = row.host.metrics.heap;
        if (area == MemoryArea::heap && heap) {
            add_pool("Heap", *heap, Style::strong);
            const Series& used = row.history.heap_used;
            overview_.push_back({{figures("  over time", "", "", "")},
                                 {sparkline(used, chart_width(), used.peak(chart_width())), Style::accent}});
        }
        for (const MemoryPool& pool : row.host.metrics.pools) {
            if (pool.area == area) {
                add_pool(std::string{area == MemoryArea::heap ? "  " : ""}.append(displayable(pool.name)),
                         pool.use, Style::plain);
            }
        }
    }
}

void DetailView::add_cpu(const Row& row) {
    const auto add_group = [this](std::string_view label, const CpuHistory& cpu, Style style) {
        const double peak = cpu.cores.peak(chart_width());
        overview_.push_back({{figures(label, time_text(cpu.total), cores_text(cpu.cores.last()),
                                      cores_text(cpu.total ? std::optional{peak} : std::nullopt)),
                              style},
                             {sparkline(cpu.cores, chart_width(), std::max(peak, 0.05)), Style::good}});
    };
    add_heading(figures(fmt::format("CPU, of {} cores", cores_text(row.host.metrics.cpu_limit)), "TOTAL",
                        "CORES", "PEAK"));
    add_group("Process", row.history.process, Style::strong);
    add_group("GC", row.history.gc, Style::strong);
    for (const GroupCpu& group : row.host.metrics.cpu.groups) {
        add_group(fmt::format("  {}", displayable(group.name)), row.history.groups.at(group.name),
                  Style::plain);
    }
}

void DetailView::add_pauses(const Row& row) {
    const Metrics& metrics = row.host.metrics;
    const auto add_share = [this](std::string_view label, std::string_view total, std::optional<double> share,
                                  const Series& series) {
        const double peak = series.peak(chart_width());
        overview_.push_back({{figures(label, total, percent_text(share),
                                      percent_text(share ? std::optional{peak} : std::nullopt)),
                              Style::strong},
                             {sparkline(series, chart_width(), std::max(peak, 0.05)), Style::warning}});
    };
    add_heading(figures("PAUSES", "TOTAL", "NOW%", "PEAK%"));
    const Pauses pauses = metrics.pauses.value_or(Pauses{});
    add_share(pauses.upper_bound ? "Paused, at most" : "Paused",
              time_text(metrics.pauses ? std::optional{pauses.total} : std::nullopt), metrics.ratios.pause,
              row.history.pause);
    add_share("Saturation", "", metrics.ratios.saturation, row.history.saturation);
    for (const Collections& kind : metrics.collections) {
        overview_.push_back(
            {{fmt::format("{}{:>9}  in {} collection{}", fit(displayable(kind.name), label_width),
                          time_text(kind.time), kind.count, kind.count == 1 ? "" : "s")}});
    }
}

void DetailView::add_command_line(const Row& row) {
    add_heading("COMMAND LINE");
    const std::string text = displayable(fmt::to_string(fmt::join(row.host.process.command_line, " ")));
    for (std::string_view rest = text; !rest.empty();) {
        overview_.push_back({{std::string{take_columns(rest, std::max<std::size_t>(width_, 2))}}});
    }
}

}  // namespace pdstat::top
