#include "jstat_like/views/top/plain_table.hpp"

#include <vector>

#include "jstat_like/common/output.hpp"

namespace pdstat::top {
namespace {

std::vector<Field> cells_of(const Row& row) {
    std::vector<Field> cells;
    const auto add = [&](std::initializer_list<Column> columns) {
        for (const Column one : columns) {
            cells.push_back({.title = std::string{about(one).title},
                             .text = cell(row, one).text,
                             .align_left = is_text(one)});
        }
    };
    add({Column::pid, Column::name, Column::user, Column::runtime, Column::heap});
    cells.push_back({.title = "MAX", .text = size_text(row.sample.memory.heap.max)});
    add({Column::cpu, Column::gc, Column::stopped, Column::saturation, Column::starved, Column::throttled,
         Column::longest_pause, Column::allocation, Column::memory});
    return cells;
}

std::vector<Field> members_of(const Row& row) {
    const Sample& sample = row.sample;
    const Rates& rates = row.history.rates;
    return {field("time", sample.time),
            text_field("host", sample.key.host),
            field("pid", std::int64_t{sample.key.pid}),
            text_field("name", sample.description.name),
            text_field("service_name", sample.description.service_name),
            text_field("user", sample.description.user),
            text_field("runtime", sample.description.runtime),
            text_field("collector", sample.description.collector),
            field("stalled", sample.stalled),
            field("used_bytes", sample.memory.heap.used),
            field("used_after_gc_bytes", sample.memory.heap.used_after_gc),
            field("committed_bytes", sample.memory.heap_committed()),
            field("max_bytes", sample.memory.heap.max),
            field("allocated_bytes_per_second", rates.allocated_per_second),
            field("resident_bytes", sample.resources.resident),
            field("cgroup_used_bytes", sample.resources.cgroup_memory),
            field("memory_limit_bytes", sample.resources.memory_limit),
            field("cpu_ratio", rates.cpu),
            field("gc_cpu_ratio", rates.gc_cpu),
            field("pause_ratio", rates.paused),
            field("stopped_ratio", rates.stopped),
            field("longest_pause_seconds", row.history.pauses.longest()),
            field("starved_ratio", rates.starved),
            field("throttled_ratio", rates.throttled),
            field("saturation", rates.saturation)};
}

}  // namespace

std::string plain_table(const ProcessList& processes, const Order& order, RowFormat format) {
    const auto fields_of = format == RowFormat::table ? cells_of : members_of;
    std::vector<std::vector<Field>> rows;
    for (const Row* row : arrange(processes, order)) {
        rows.push_back(fields_of(*row));
    }
    if (rows.empty() && format != RowFormat::json) {
        // A header is printed only above a row, so a blank one is made and cut off.
        const std::string with_blank_row =
            RowPrinter{format}.lines(fields_of({Sample{}, History{}, "", "", "", ""}));
        return with_blank_row.substr(0, with_blank_row.find('\n') + 1);
    }
    return RowPrinter{format}.lines(rows);
}

void print_list(const ProcessList& processes, const Order& order, RowFormat format) {
    print(plain_table(processes, order, format));
    for (const Skipped& skipped : processes.skipped()) {
        report(skipped_message(skipped));
    }
}

}  // namespace pdstat::top
