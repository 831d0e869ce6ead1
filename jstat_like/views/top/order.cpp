#include "jstat_like/views/top/order.hpp"

#include <fmt/format.h>
#include <perfdata/error.hpp>

#include <algorithm>

#include "jstat_like/views/top/page.hpp"

namespace pdstat::top {
namespace {

bool passes(const Row& row, std::string_view filter) {
    const auto matches = [filter](std::string_view text) { return mentions(text, filter); };
    return matches(row.name) || matches(row.user) || matches(row.runtime) ||
           std::to_string(row.host.process.pid) == filter ||
           std::ranges::any_of(row.host.process.command_line, matches);
}

bool comes_before(const Row& left, const Row& right, Column column) {
    switch (column) {
        case Column::pid:
            return left.host.process.pid < right.host.process.pid;
        case Column::name:
            return left.name < right.name;
        case Column::user:
            return left.user < right.user;
        case Column::runtime:
            return left.runtime < right.runtime;
        default:
            return figure_of(left, column) > figure_of(right, column);
    }
}

}  // namespace

Column column_named(std::string_view word) {
    for (std::size_t at = 0; at < column_titles.size(); ++at) {
        const std::string_view title = column_titles.at(at);
        if (mentions(title, word) && mentions(word, title.substr(0, title.find('%')))) {
            return static_cast<Column>(at);
        }
    }
    throw perfdata::Error{perfdata::Errc::invalid_argument,
                          fmt::format("cannot sort by {}; the columns are {}", word,
                                      fmt::to_string(fmt::join(column_titles, " ")))};
}

std::optional<double> figure_of(const Row& row, Column column) {
    const Metrics& metrics = row.host.metrics;
    switch (column) {
        case Column::heap:
            return metrics.heap ? std::optional{static_cast<double>(metrics.heap->used)} : std::nullopt;
        case Column::cpu:
            return metrics.ratios.cpu;
        case Column::gc:
            return metrics.ratios.gc_cpu;
        case Column::pause:
            return metrics.ratios.pause;
        default:
            return metrics.ratios.saturation;
    }
}

std::vector<const Row*> arrange(const Board& board, const Order& order) {
    std::vector<const Row*> rows;
    for (const Row& row : board.rows()) {
        if (passes(row, order.filter)) {
            rows.push_back(&row);
        }
    }
    // Ties go by pid, so that idle processes keep their places.
    std::ranges::sort(rows, [&](const Row* left, const Row* right) {
        const bool before = comes_before(*left, *right, order.column);
        const bool after = comes_before(*right, *left, order.column);
        return before || after ? before != order.reversed : comes_before(*left, *right, Column::pid);
    });
    return rows;
}

}  // namespace pdstat::top
