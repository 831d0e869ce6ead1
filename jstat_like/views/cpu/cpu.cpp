#include "jstat_like/views/cpu/cpu.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "jstat_like/sample/groups.hpp"
#include "jstat_like/views/figure_text.hpp"
#include "jstat_like/views/stream.hpp"

namespace pdstat {
namespace {

namespace group = perfdata::names::group;

std::string group_title(std::string_view name) {
    constexpr auto titles = std::to_array<std::pair<std::string_view, std::string_view>>({
        {group::parallel_workers, "parallel"},
        {group::conc_mark, "mark"},
        {group::conc_refine, "refine"},
        {group::conc_dedup, "dedup"},
        {group::jit_compiler, "jit"},
    });
    const auto* known = std::ranges::find(titles, name, [](const auto& title) { return title.first; });
    const std::string_view title =
        known != titles.end() ? known->second : name.substr(group::is_gc_group(name) ? 3 : 0);
    return std::string{title.empty() ? "-" : title};
}

Field cpu_seconds(std::string key, std::string title, const MaybeFigure<Seconds>& time, std::size_t width) {
    Field result =
        column(field(std::move(key), time), std::move(title), seconds_text(value_of(time), 2), width);
    result.parent = "cpu_seconds";
    result.banner = "CPU seconds";
    return result;
}

Field group_seconds(const GroupCpu& one) {
    // A group that a runtime has named like one of the two totals gets a prefix, to keep them apart.
    const bool clashes = one.name == "process" || one.name == "gc" || one.name.empty();
    return cpu_seconds(clashes ? std::string{perfdata::names::group_cpu_prefix} + one.name : one.name,
                       group_title(one.name), one.time, 5);
}

Field paused_field(const Stops& stops) {
    const char mark = stops.pause_in_progress.value_or(false) ? '+' : ' ';
    return column(field("pause_seconds", stops.paused), "PAUSED ",
                  seconds_text(value_of(stops.paused), 3) + mark, 10);
}

Field limit_field(const Scheduling& scheduling) {
    return column(field("cpu_limit", scheduling.limit), "CORES",
                  scheduling.limit ? fmt::format("{:.4g}", *scheduling.limit) : "-", 5);
}

/// The figures, in the order of the table's columns.
void add_cpu_fields(const Sample& sample, const Rates& rates, std::vector<Field>& row) {
    const Stops& stops = sample.stops;
    Field is_bound{.key = "pause_is_upper_bound"};
    if (stops.paused) {
        is_bound.value = stops.paused->bound == Bound::upper;
    }
    row.insert(
        row.end(),
        {limit_field(sample.scheduling), percent_column("saturation", "SAT%", rates.saturation),
         percent_column("cpu_ratio", "CPU%", rates.cpu),
         percent_column("pause_ratio", "PAUSE%", rates.paused),
         percent_column("gc_cpu_ratio", "GC%", rates.gc_cpu), paused_field(stops), is_bound,
         field("pause_in_progress", stops.pause_in_progress),
         percent_column("stopped_ratio", "STOP%", rates.stopped), field("stopped_seconds", stops.stopped),
         percent_column("starved_ratio", "STARVE%", rates.starved),
         column(field("throttled_seconds", sample.scheduling.throttled), "THROTTLED",
                seconds_text(sample.scheduling.throttled, 2), 0),
         cpu_seconds("process", "process", figure_of(sample.cpu.process), 7),
         cpu_seconds("gc", "gc", sample.cpu.gc, 6)});
    for (const GroupCpu& one : sample.cpu.groups) {
        row.push_back(group_seconds(one));
    }
}

/// CSV has a column for each standard group, whether or not this runtime has it, and a fixed order.
void arrange_for_csv(std::vector<Field>& row) {
    std::vector<std::string_view> order{"pid",
                                        "time",
                                        "process",
                                        "gc",
                                        "pause_seconds",
                                        "pause_is_upper_bound",
                                        "pause_in_progress",
                                        "cpu_limit",
                                        "cpu_ratio",
                                        "pause_ratio",
                                        "gc_cpu_ratio",
                                        "saturation"};
    const std::size_t first_group = order.size();
    order.push_back(group::mutator);
    order.insert(order.end(), standard_groups.begin(), standard_groups.end());
    for (const std::string_view name : std::span{order}.subspan(first_group)) {
        if (!std::ranges::contains(row, name, &Field::key)) {
            row.push_back(group_seconds({std::string{name}}));
        }
    }
    std::ranges::stable_sort(row, {}, [&](const Field& one) {
        return std::pair{std::ranges::find(order, one.key), one.parent.empty()};
    });
}

}  // namespace

void show_cpu(const StreamOptions& options) {
    const Wanted wanted{.names = false, .cpu = true, .watches_for_oom = !options.interval.empty()};
    print_rows(options, wanted, [&](const Sample& sample, const Rates& rates, std::vector<Field>& row) {
        add_cpu_fields(sample, rates, row);
        if (options.format == RowFormat::csv) {
            arrange_for_csv(row);
        }
    });
}

}  // namespace pdstat
