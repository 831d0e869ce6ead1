// Which processes the list shows, and in what order.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "jstat_like/views/top/board.hpp"

namespace pdstat::top {

/// The list's columns, from left to right.
enum class Column : std::uint8_t { pid, name, user, runtime, heap, cpu, gc, pause, saturation };
inline constexpr std::array<std::string_view, 9> column_titles{"PID",  "NAME", "USER",   "RUNTIME", "HEAP",
                                                               "CPU%", "GC%",  "PAUSE%", "SAT%"};

/// The column with that title, in any case and with or without its `%`. Throws Error.
[[nodiscard]] Column column_named(std::string_view word);

/// The figure in one of the columns from `heap` on: bytes in use, or a share.
[[nodiscard]] std::optional<double> figure_of(const Row& row, Column column);

struct Order {
    Column column = Column::saturation;  ///< Figures fall and the rest rise; what is unknown comes last.
    bool reversed = false;
    std::string filter;
};

/// The rows that pass the filter, sorted.
[[nodiscard]] std::vector<const Row*> arrange(const Board& board, const Order& order);

}  // namespace pdstat::top
