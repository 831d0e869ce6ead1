#include "jstat_like/jstat/jstat.hpp"

#include <fmt/format.h>

#include "jstat_like/common/output.hpp"
#include "jstat_like/common/sampling.hpp"
#include "jstat_like/common/target.hpp"
#include "jstat_like/jstat/columns.hpp"
#include "jstat_like/jstat/counter_modes.hpp"
#include "jstat_like/jstat/name_pattern.hpp"
#include "jstat_like/jstat/rows.hpp"

namespace pdstat::jstat {
namespace {

std::vector<Column> chosen_columns(const Arguments& arguments) {
    if (arguments.pattern) {
        const NamePattern checked{*arguments.pattern};  // jstat ignores it here, unless it is malformed
    }
    auto columns = columns_of(arguments.option, arguments.show_unsupported);
    if (!columns) {
        throw perfdata::Error{
            perfdata::Errc::invalid_argument,
            fmt::format("Unknown option: -{}; `pdstat -options` lists them", arguments.option)};
    }
    if (arguments.timestamp) {
        columns->insert(columns->begin(), timestamp_column());
    }
    return std::move(*columns);
}

void print_options(const Arguments& arguments) {
    std::string lines;
    for (const std::string_view option : listed_options(arguments.show_unsupported)) {
        lines.append("-").append(option).append("\n");
    }
    print(lines);
}

void print_table(const Arguments& arguments) {
    const std::vector<Column> columns = chosen_columns(arguments);
    std::vector<Heading> headings;
    headings.reserve(columns.size());
    for (const Column& column : columns) {
        headings.push_back(
            {std::string{column.header}, column.width, column.header_align, column.value_align});
    }
    Rows rows{arguments, std::move(headings)};
    std::vector<Cell> cells(columns.size());
    perfdata::Reader reader = open_vmid(arguments.vmid);
    sample_on_schedule(reader, arguments.schedule, [&](const perfdata::Snapshot& snapshot) {
        for (std::size_t at = 0; at < columns.size(); ++at) {
            cells[at] = make_cell(columns[at].formula.evaluate(snapshot), columns[at].decimals);
        }
        print(rows.next(cells));
    });
}

}  // namespace

void run(const Arguments& arguments) {
    switch (arguments.mode) {
        case Mode::options:
            print_options(arguments);
            break;
        case Mode::table:
            print_table(arguments);
            break;
        case Mode::raw:
            sample_counters(arguments);
            break;
        default:
            print_counters(arguments);
    }
}

}  // namespace pdstat::jstat
