#include "jstat_like/views/top/order.hpp"

#include <algorithm>

#include "jstat_like/views/top/styled_text.hpp"

namespace pdstat::top {
namespace {

bool passes(const Row& row, std::string_view filter) {
    const Sample& sample = row.sample;
    const auto matches = [filter](std::string_view text) { return mentions(text, filter); };
    return matches(row.name) || matches(sample.description.name) || matches(row.user) ||
           matches(row.runtime) || matches(sample.key.host) || std::to_string(sample.key.pid) == filter ||
           (sample.launch && std::ranges::any_of(sample.launch->command_line, matches));
}

std::optional<double> rank_in(const Row& row, Column column) {
    const auto value = value_of(figure_in(row, column));
    return value && is_share_of_nothing(row, column) ? 0.0 : value;
}

bool comes_before(const Row& left, const Row& right, Column column) {
    switch (column) {
        case Column::pid:
            return left.sample.key < right.sample.key;
        case Column::name:
            return left.name < right.name;
        case Column::user:
            return left.user < right.user;
        case Column::runtime:
            return left.runtime < right.runtime;
        default:
            return rank_in(left, column) > rank_in(right, column);
    }
}

}  // namespace

std::vector<const Row*> arrange(const ProcessList& processes, const Order& order) {
    std::vector<const Row*> rows;
    for (const Row& row : processes.rows()) {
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
