#include "jstat_like/views/top/detail_view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "jstat_like/views/top/charts.hpp"
#include "jstat_like/views/top/columns.hpp"

namespace pdstat::top {
namespace {

constexpr std::size_t label_width = 24;
constexpr std::size_t figures_width = label_width + 29;  // as figures() gives it

/// A label and three figures.
std::string figures(std::string_view label, std::string_view first, std::string_view second,
                    std::string_view third) {
    return fmt::format("{}{:>9}{:>9}{:>9}  ", fit(label, label_width), first, second, third);
}

/// The peak of a chart, if its figure is known now.
std::optional<double> peak_beside(const MaybeFigure<double>& now, double peak) {
    return now ? std::optional{peak} : std::nullopt;
}

}  // namespace

DetailView::DetailView(const Row& row, std::string_view search, std::size_t width, Lines findings)
    : width_{width} {
    if (search.empty()) {
        overview_ = std::move(findings);
        add_memory(row);
        add_allocation(row);
        add_cpu(row);
        add_stops(row);
        add_pauses(row);
        add_command_line(row);
    }
    if (!row.sample.raw_counters) {
        add_heading("NO COUNTERS");
        return;
    }
    counters_ = row.sample.raw_counters();
    const std::size_t all = counters_.size();
    std::erase_if(counters_, [search](const RawCounter& counter) {
        return !mentions(counter.name, search) && !(counter.is_text && mentions(counter.value, search));
    });
    add_heading(
        fmt::format("COUNTERS  {} of {}{}", counters_.size(), all, row.sample.stalled ? ", stale" : ""));
}

Line DetailView::line(std::size_t number) const {
    if (number < overview_.size()) {
        return overview_[number];
    }
    const RawCounter& counter = counters_.at(number - overview_.size());
    const std::size_t most_bytes = 4 * width_;
    const std::string name = displayable(counter.name.substr(0, most_bytes));
    return {
        {fmt::format("{} ", fit(name, std::max(width_of(name), figures_width - 1)))},
        {displayable(counter.value.substr(0, most_bytes)), counter.is_text ? Style::accent : Style::strong}};
}

Line DetailView::title(const Row& row) {
    const Sample& sample = row.sample;
    const std::string& container = sample.description.container_id;
    return {{fmt::format("{} {}  ", row.pid, row.name), Style::strong},
            {sample.stalled ? "stalled  " : "", Style::warning},
            {row.runtime, Style::accent},
            {fmt::format("  user {}  up {}", row.user, time_text(sample.uptime))},
            {sample.resources.threads ? fmt::format("  {} threads", *sample.resources.threads) : ""},
            {fmt::format("  RSS {}", size_text(sample.resources.resident))},
            {container.empty() ? "" : fmt::format("  container {}", displayable(container.substr(0, 12)))}};
}

std::size_t DetailView::chart_width() const { return width_ - std::min(width_, figures_width); }

void DetailView::add_heading(std::string_view text) {
    overview_.push_back({{fit(text, width_), Style::heading}});
}

void DetailView::add_use(std::string_view label, const MemoryUse& use, Style style, bool size_is_of_last_gc) {
    const std::string size = (size_is_of_last_gc && use.committed ? "*" : "") + size_text(use.committed);
    Line line{{figures(label, used_text(use), size, size_text(use.max)), style}};
    line.append_range(memory_bar(use, chart_width()) | std::views::as_rvalue);
    overview_.push_back(std::move(line));
}

void DetailView::add_memory(const Row& row) {
    const RuntimeMemory& memory = row.sample.memory;
    const auto add_pools = [&](MemoryArea area, std::string_view indent) {
        for (const MemoryPool& pool : memory.pools) {
            if (pool.area == area) {
                add_use(std::string{indent}.append(displayable(pool.name)), pool.use, Style::plain);
            }
        }
    };
    add_heading(figures("MEMORY", "USED", "SIZE", "MAX"));
    add_use("Heap", memory.heap, Style::strong, memory.committed_is_as_of_last_gc);
    const Series& used = row.history.heap_used;
    overview_.push_back({{figures("  over time", "", "", "")},
                         {sparkline(used, chart_width(), used.peak(chart_width())), Style::accent}});
    add_pools(MemoryArea::heap, "  ");
    if (memory.live) {
        add_use("Live set", {.used = memory.live, .max = memory.heap.max}, Style::plain);
    }
    add_pools(MemoryArea::non_heap, "");
    if (const Resources& kernel = row.sample.resources; kernel.memory_limit) {
        add_use("Container", {.used = figure_of(kernel.cgroup_memory), .max = kernel.memory_limit},
                Style::strong);
    }
}

void DetailView::add_allocation(const Row& row) {
    const auto add_flow = [this](std::string_view label, const MaybeFigure<Bytes>& total,
                                 const MaybeFigure<double>& rate, const Series& series) {
        const double peak = series.peak(chart_width());
        overview_.push_back({{figures(label, marked(total, size_text), marked(rate, size_text),
                                      size_text(peak_beside(rate, peak)))},
                             {sparkline(series, chart_width(), peak), Style::accent}});
    };
    const RuntimeMemory& memory = row.sample.memory;
    if (!memory.allocated) {
        return;
    }
    const History& history = row.history;
    add_heading(figures("ALLOCATION", "TOTAL", "NOW/s", "PEAK/s"));
    add_flow("Allocated", memory.allocated->bytes.figure(), history.rates.allocated_per_second,
             history.allocated);
    if (memory.promoted) {
        add_flow("Promoted", memory.promoted, history.rates.promoted_per_second, history.promoted);
    }
}

void DetailView::add_cpu(const Row& row) {
    const auto add_group = [this](std::string_view label, const CpuHistory& cpu, Style style) {
        const double peak = cpu.cores.peak(chart_width());
        overview_.push_back(
            {{figures(label, marked(cpu.total, time_text), marked(cpu.latest_cores(), cores_text),
                      cores_text(peak_beside(cpu.latest_cores(), peak))),
              style},
             {sparkline(cpu.cores, chart_width(), std::max(peak, 0.05)), Style::good}});
    };
    add_heading(figures(fmt::format("CPU, of {} cores", cores_text(row.sample.scheduling.limit)), "TOTAL",
                        "CORES", "PEAK"));
    add_group("Process", row.history.process, Style::strong);
    add_group("GC", row.history.gc, Style::strong);
    for (const GroupCpu& group : row.sample.cpu.groups) {
        add_group(fmt::format("  {}", displayable(group.name)), row.history.groups.at(group.name),
                  Style::plain);
    }
}

void DetailView::add_stops(const Row& row) {
    const auto add_share = [this](std::string_view label, std::string_view total,
                                  const MaybeFigure<double>& share, const Series& series) {
        const double peak = series.peak(chart_width());
        overview_.push_back(
            {{figures(label, total, marked(share, percent_text), percent_text(peak_beside(share, peak))),
              Style::strong},
             {sparkline(series, chart_width(), std::max(peak, 0.05)), Style::warning}});
    };
    const Sample& sample = row.sample;
    const History& history = row.history;
    add_heading(figures("HELD BACK", "TOTAL", "NOW%", "PEAK%"));
    add_share("Stopped", marked(sample.stops.stopped, time_text), history.rates.stopped, history.stopped);
    add_share("Paused by GC", marked(sample.stops.paused, time_text), history.rates.paused, history.paused);
    for (const Collections& kind : sample.collections) {
        overview_.push_back(
            {{fmt::format("{}{:>9}  in {} collection{}", fit("  " + displayable(kind.name), label_width),
                          time_text(kind.time), kind.count, kind.count == 1 ? "" : "s")}});
    }
    add_share("Starved", "", history.rates.starved, history.starved);
    if (sample.scheduling.throttled) {
        add_share("Throttled", time_text(sample.scheduling.throttled), history.rates.throttled,
                  history.throttled);
    }
    add_share("Saturation", "", history.rates.saturation, history.saturation);
}

void DetailView::add_pauses(const Row& row) {
    if (row.history.pauses.latest().empty()) {
        return;
    }
    add_heading(figures("LATEST PAUSES", "ENDED", "LENGTH", "HEAP") + "CAUSE");
    for (const Pause& pause : row.history.pauses.latest()) {
        const std::string collector = pause.collector.empty() ? "GC" : displayable(pause.collector);
        const std::string kind = pause.kind == PauseKind::gc ? collector : "safepoint";
        overview_.push_back(
            {{figures(pause.count == 1 ? kind : fmt::format("{} x {}", pause.count, kind),
                      clock_text(pause.end.value), marked(std::optional{pause.length}, time_text),
                      marked(pause.heap_after, size_text))},
             {displayable(pause.cause), Style::accent}});
    }
}

void DetailView::add_command_line(const Row& row) {
    if (!row.sample.launch) {
        return;
    }
    add_heading("COMMAND LINE");
    const std::string text = displayable(fmt::to_string(fmt::join(row.sample.launch->command_line, " ")));
    for (std::string_view rest = text; !rest.empty();) {
        overview_.push_back({{std::string{take_columns(rest, std::max<std::size_t>(width_, 2))}}});
    }
}

}  // namespace pdstat::top
