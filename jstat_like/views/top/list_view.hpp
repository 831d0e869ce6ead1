// The table of all processes.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "jstat_like/views/top/order.hpp"
#include "jstat_like/views/top/styled_text.hpp"

namespace pdstat::top {

/// Shares a width among the columns. Those that do not fit are left out, but never the sorted one.
class ListView {
public:
    ListView(std::span<const Row* const> rows, Column sorted, std::size_t total_width);

    [[nodiscard]] Line header(const Order& order) const;
    [[nodiscard]] Line line(const Row& row, bool selected) const;

private:
    std::array<std::size_t, column_count> widths_{};  // zero hides a column
    std::size_t bar_width_ = 0;                       // before the heap's figure
    std::size_t chart_width_ = 0;
};

/// Totals over all processes.
[[nodiscard]] Line summary(const ProcessList& processes);

}  // namespace pdstat::top
