#include "jstat_like/views/top/columns.hpp"

#include <fmt/format.h>
#include <perfdata/error.hpp>

#include <utility>

#include "jstat_like/views/top/charts.hpp"

namespace pdstat::top {
namespace {

constexpr std::array<ColumnFacts, column_count> column_facts{{
    {"PID", "pid"},
    {"NAME", "name"},
    {"USER", "user"},
    {"RUNTIME", "runtime"},
    {"HEAP", "heap", "Used, committed and maximum; * is as of the last collection"},
    {"ALLOC/s", "alloc", "Bytes allocated each second"},
    {"MEM%", "mem", "The container's memory, of its limit", 0.8, 0.9},
    {"CPU%", "cpu", "CPU use, of the process's limit (cgroup quota or affinity)", 0.7, 0.9},
    {"GC%", "gc", "GC's share of the process's CPU", 0.25, 0.5},
    {"STOP%", "stop", "The share of time for which the application could not run", 0.05, 0.2},
    {"LONGEST", "longest", "The longest pause of the last minute", 0.2, 1},
    {"STARVE%", "starved", "The share of the CPU limit waited for while others had it", 0.1, 0.3},
    {"THROT%", "throttled", "The share of time in which the cgroup's quota ran out", 0.05, 0.25},
    {"SAT%", "sat", "Saturation: the share of its peak throughput that it has reached", 0.7, 0.9},
}};

MaybeFigure<double> share_of_memory_limit(const Resources& resources) {
    if (!resources.cgroup_memory || !resources.memory_limit || *resources.memory_limit <= 0) {
        return std::nullopt;
    }
    return Figure<double>{static_cast<double>(*resources.cgroup_memory) /
                          static_cast<double>(*resources.memory_limit)};
}

Style figure_style(const Row& row, Column column) {
    const auto value = value_of(figure_in(row, column));
    if (value.value_or(0) < 0.0005 || is_share_of_nothing(row, column)) {
        return Style::faint;
    }
    const ColumnFacts& facts = about(column);
    return facts.bad > 0 ? style_for(value, facts.warning, facts.bad) : Style::plain;
}

}  // namespace

const ColumnFacts& about(Column column) { return column_facts.at(std::to_underlying(column)); }

Column column_named(std::string_view word) {
    const std::string_view bare = word.substr(0, word.size() - (word.ends_with('%') ? 1 : 0));
    const auto is = [bare](std::string_view name) {
        return name.size() == bare.size() && mentions(name, bare);
    };
    if (is("pause")) {
        return Column::stopped;
    }
    std::string words;
    for (std::size_t at = 0; at < column_count; ++at) {
        const ColumnFacts& facts = column_facts.at(at);
        if (is(facts.word) || is(facts.title.substr(0, facts.title.find('%')))) {
            return static_cast<Column>(at);
        }
        words.append(" ").append(facts.word);
    }
    throw perfdata::Error{perfdata::Errc::invalid_argument,
                          fmt::format("cannot sort by {}; the columns are{}", word, words)};
}

MaybeFigure<double> figure_in(const Row& row, Column column) {
    const Rates& rates = row.history.rates;
    switch (column) {
        case Column::heap:
            return as_number(latest_use(row.sample.memory.heap));
        case Column::allocation:
            return rates.allocated_per_second;
        case Column::memory:
            return share_of_memory_limit(row.sample.resources);
        case Column::cpu:
            return rates.cpu;
        case Column::gc:
            return rates.gc_cpu;
        case Column::stopped:
            return rates.stopped;
        case Column::longest_pause: {
            const auto longest = row.history.pauses.longest();
            return longest ? MaybeFigure<double>{{longest->value.count(), longest->bound}} : std::nullopt;
        }
        case Column::starved:
            return rates.starved;
        case Column::throttled:
            return rates.throttled;
        default:
            return rates.saturation;
    }
}

bool is_share_of_nothing(const Row& row, Column column) {
    return column == Column::gc && row.history.rates.is_idle();
}

StyledText cell(const Row& row, Column column) {
    switch (column) {
        case Column::pid:
            return {row.pid};
        case Column::name:
            return {row.name, Style::strong};
        case Column::user:
            return {row.user};
        case Column::runtime:
            return {row.runtime, Style::accent};
        case Column::heap:
            return row.sample.stalled ? StyledText{"stalled", Style::warning}
                                      : StyledText{used_text(row.sample.memory.heap)};
        case Column::allocation:
            return {marked(figure_in(row, column), size_text), figure_style(row, column)};
        case Column::longest_pause:
            return {marked(row.history.pauses.longest(), time_text), figure_style(row, column)};
        default:
            return {marked(figure_in(row, column), percent_text), figure_style(row, column)};
    }
}

std::string used_text(const MemoryUse& use) {
    return !use.used && use.used_after_gc ? '*' + marked(use.used_after_gc, size_text)
                                          : marked(use.used, size_text);
}

}  // namespace pdstat::top
