// Which processes the list shows, and in what order.
#pragma once

#include <string>
#include <vector>

#include "jstat_like/views/top/columns.hpp"
#include "jstat_like/views/top/process_list.hpp"

namespace pdstat::top {

struct Order {
    Column column = Column::saturation;  ///< Figures fall and the rest rise; what is unknown comes last.
    bool reversed = false;
    std::string filter;
};

/// The rows that pass the filter, sorted.
[[nodiscard]] std::vector<const Row*> arrange(const ProcessList& processes, const Order& order);

}  // namespace pdstat::top
