#pragma once

#include <string>

#include "jstat_like/views/table.hpp"
#include "jstat_like/views/top/order.hpp"

namespace pdstat::top {

/// The list as a plain table with nothing cut or left out, or as JSON or CSV.
[[nodiscard]] std::string plain_table(const ProcessList& processes, const Order& order, RowFormat format);

/// Prints that, and on standard error who was skipped.
void print_list(const ProcessList& processes, const Order& order, RowFormat format);

}  // namespace pdstat::top
