// The table of all processes.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "jstat_like/views/top/order.hpp"
#include "jstat_like/views/top/page.hpp"

namespace pdstat::top {

/// Shares a width among the columns.
class ListView {
public:
    ListView(std::span<const Row* const> rows, std::size_t total_width);

    [[nodiscard]] Line header(const Order& order) const;
    [[nodiscard]] Line line(const Row& row, bool selected) const;

private:
    [[nodiscard]] std::size_t width(Column column) const {
        return widths_.at(static_cast<std::size_t>(column));
    }

    std::array<std::size_t, column_titles.size()> widths_;  // zero hides a column
    std::size_t chart_width_ = 0;
};

/// Totals over all processes.
[[nodiscard]] Line summary(const Board& board);

/// The table as plain text, with nothing cut.
[[nodiscard]] std::string plain_table(const Board& board, const Order& order);

}  // namespace pdstat::top
