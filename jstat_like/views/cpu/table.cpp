#include "jstat_like/views/cpu/table.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "jstat_like/common/text.hpp"
#include "perfdata/format/names.hpp"

namespace pdstat {
namespace {

constexpr std::size_t first_cpu_column = 7;

struct Cell {
    std::string title;
    std::string text;
    std::size_t least_width;
};

std::string percent(std::optional<double> share) { return share ? fmt::format("{:.1f}", *share * 100) : "-"; }

std::string seconds(std::optional<Seconds> time) { return time ? fmt::format("{:.2f}", time->count()) : "-"; }

std::string paused(const std::optional<Pauses>& pauses) {
    if (!pauses) {
        return "- ";
    }
    return fmt::format("{}{:.3f}{}", pauses->upper_bound ? "<=" : "", pauses->total.count(),
                       pauses->in_progress.value_or(false) ? '+' : ' ');
}

std::string group_title(std::string_view name) {
    namespace group = perfdata::names::group;
    constexpr auto titles = std::to_array<std::pair<std::string_view, std::string_view>>({
        {group::parallel_workers, "parallel"},
        {group::conc_mark, "mark"},
        {group::conc_refine, "refine"},
        {group::conc_dedup, "dedup"},
        {group::jit_compiler, "jit"},
    });
    const auto* known = std::ranges::find(titles, name, [](const auto& title) { return title.first; });
    return printable(known != titles.end() ? known->second : name.substr(group::is_gc_group(name) ? 3 : 0));
}

std::vector<Cell> cells_of(const Metrics& metrics) {
    const std::tm time = fmt::localtime(std::chrono::system_clock::to_time_t(metrics.time));
    std::vector<Cell> cells{
        {"TIME", fmt::format("{:02}:{:02}:{:02}", time.tm_hour, time.tm_min, time.tm_sec), 8},
        {"CORES", metrics.cpu_limit ? fmt::format("{:.4g}", *metrics.cpu_limit) : "-", 5},
        {"SAT%", percent(metrics.ratios.saturation), 5},
        {"CPU%", percent(metrics.ratios.cpu), 5},
        {"PAUSE%", percent(metrics.ratios.pause), 6},
        {"GC%", percent(metrics.ratios.gc_cpu), 5},
        {"PAUSED ", paused(metrics.pauses), 10},
        {"process", seconds(metrics.cpu.process), 7},
        {"gc", seconds(metrics.cpu.gc), 6},
    };
    for (const GroupCpu& group : metrics.cpu.groups) {
        cells.push_back({group_title(group.name), seconds(group.time), 5});
    }
    return cells;
}

}  // namespace

std::string CpuTable::lines(const Metrics& metrics) {
    std::vector<Column> columns;
    std::string row;
    for (const Cell& cell : cells_of(metrics)) {
        const std::size_t at = columns.size();
        const std::size_t before =
            at < columns_.size() && columns_[at].title == cell.title ? columns_[at].width : 0;
        const std::size_t width = std::max({before, cell.least_width, cell.title.size(), cell.text.size()});
        columns.push_back({cell.title, width});
        row += fmt::format("{:>{}} ", cell.text, width);
    }
    row.back() = '\n';
    return std::exchange(columns_, columns) != columns ? header() + row : row;
}

std::string CpuTable::header() const {
    std::string titles;
    std::size_t before_cpu = 0;
    for (std::size_t at = 0; at < columns_.size(); ++at) {
        before_cpu = at == first_cpu_column ? titles.size() : before_cpu;
        titles += fmt::format("{:>{}} ", columns_[at].title, columns_[at].width);
    }
    titles.pop_back();
    return fmt::format("{:{}}{:-^{}}\n{}\n", "", before_cpu, " CPU seconds ", titles.size() - before_cpu,
                       titles);
}

}  // namespace pdstat
