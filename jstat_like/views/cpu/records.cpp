#include "jstat_like/views/cpu/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "jstat_like/common/csv.hpp"
#include "jstat_like/common/json.hpp"
#include "jstat_like/model/thread_roles.hpp"
#include "perfdata/format/names.hpp"

namespace pdstat {
namespace {

/// To six places, which is finer than any clock behind it.
std::optional<double> rounded(std::optional<double> value) {
    return value ? std::optional{std::round(*value * 1e6) / 1e6} : std::nullopt;
}

std::optional<double> rounded(std::optional<Seconds> time) {
    return time ? rounded(std::optional{time->count()}) : std::nullopt;
}

double unix_time(const Metrics& metrics) {
    return Seconds{std::chrono::floor<std::chrono::milliseconds>(metrics.time.time_since_epoch())}.count();
}

/// A runtime's own group may not pass for one of the two totals.
std::string group_key(const std::string& name) {
    return name == "process" || name == "gc" ? std::string{perfdata::names::group_cpu_prefix} + name : name;
}

/// Calls `field` with the name and optional value of each figure that follows the CPU times.
void for_each_figure(const Metrics& metrics, const auto& field) {
    const auto& pauses = metrics.pauses;
    field("pause_seconds", rounded(pauses ? std::optional{pauses->total} : std::nullopt));
    field("pause_is_upper_bound", pauses ? std::optional{pauses->upper_bound} : std::nullopt);
    field("pause_in_progress", pauses ? pauses->in_progress : std::nullopt);
    field("cpu_limit", rounded(metrics.cpu_limit));
    field("cpu_ratio", rounded(metrics.ratios.cpu));
    field("pause_ratio", rounded(metrics.ratios.pause));
    field("gc_cpu_ratio", rounded(metrics.ratios.gc_cpu));
    field("saturation", rounded(metrics.ratios.saturation));
}

std::vector<std::string> csv_groups(const Metrics& metrics) {
    std::vector<std::string> groups{std::string{perfdata::names::group::mutator}};
    for (std::size_t index = 0; index < thread_group_count; ++index) {
        groups.emplace_back(group_name(static_cast<ThreadGroup>(index)));
    }
    for (const GroupCpu& group : metrics.cpu.groups) {
        if (std::ranges::count(groups, group.name) == 0) {
            groups.push_back(group.name);
        }
    }
    return groups;
}

}  // namespace

std::string cpu_json(std::optional<pid_t> pid, const Metrics& metrics) {
    JsonObject cpu;
    cpu.add("process", rounded(metrics.cpu.process)).add("gc", rounded(metrics.cpu.gc));
    for (const GroupCpu& group : metrics.cpu.groups) {
        cpu.add(group_key(group.name), rounded(group.time));
    }
    JsonObject row;
    row.add("pid", pid).add("time", unix_time(metrics)).add("cpu_seconds", cpu);
    for_each_figure(metrics, [&](std::string_view name, const auto& value) { row.add(name, value); });
    return row.line();
}

std::string CpuCsv::lines(std::optional<pid_t> pid, const Metrics& metrics) {
    const bool first = groups_.empty();
    if (first) {
        groups_ = csv_groups(metrics);
    }
    std::string header;
    std::string row;
    const auto cell = [&](std::string_view name, const auto& value) {
        header += csv_cell(name) + ',';
        row += (value ? fmt::to_string(*value) : "") + ',';
    };
    cell("pid", pid);
    cell("time", std::optional{unix_time(metrics)});
    cell("process_cpu_seconds", rounded(metrics.cpu.process));
    cell("gc_cpu_seconds", rounded(metrics.cpu.gc));
    for_each_figure(metrics, cell);
    for (const std::string& name : groups_) {
        const auto group = std::ranges::find(metrics.cpu.groups, name, &GroupCpu::name);
        cell(group_key(name) + "_cpu_seconds",
             group != metrics.cpu.groups.end() ? rounded(group->time) : std::nullopt);
    }
    header.back() = row.back() = '\n';
    return first ? header + row : row;
}

}  // namespace pdstat
