// The columns of the list: what each is called, and what it holds for a process.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "jstat_like/views/figure_text.hpp"
#include "jstat_like/views/top/process_list.hpp"
#include "jstat_like/views/top/styled_text.hpp"

namespace pdstat::top {

/// From left to right.
enum class Column : std::uint8_t {
    pid,
    name,
    user,
    runtime,
    heap,
    allocation,
    memory,
    cpu,
    gc,
    stopped,
    longest_pause,
    starved,
    throttled,
    saturation
};
inline constexpr std::size_t column_count = static_cast<std::size_t>(Column::saturation) + 1;
inline constexpr std::array figure_columns{
    Column::heap,    Column::allocation,    Column::memory,  Column::cpu,       Column::gc,
    Column::stopped, Column::longest_pause, Column::starved, Column::throttled, Column::saturation};

/// Whether the column holds words, which are aligned left.
[[nodiscard]] constexpr bool is_text(Column column) {
    return column >= Column::name && column <= Column::runtime;
}

struct ColumnFacts {
    std::string_view title;
    std::string_view word;  ///< For `--sort`.
    std::string_view meaning{};
    /// The figures at which a cell takes the style of that name. Zero if it never does.
    double warning = 0, bad = 0;
};

[[nodiscard]] const ColumnFacts& about(Column column);

/// The column with that word or title, in any case and with or without its `%`. Throws Error.
[[nodiscard]] Column column_named(std::string_view word);

/// What one of the figure columns holds: bytes, bytes a second, seconds or a share.
[[nodiscard]] MaybeFigure<double> figure_in(const Row& row, Column column);

/// Whether the cell is GC's share of an idle process's CPU time, which may be large and mean nothing.
[[nodiscard]] bool is_share_of_nothing(const Row& row, Column column);

/// A cell in full, with the mark of its bound.
[[nodiscard]] StyledText cell(const Row& row, Column column);

/// A figure as `text` writes it, after the mark of its bound.
template <typename Value>
[[nodiscard]] std::string marked(const MaybeFigure<Value>& figure,
                                 std::string (&text)(std::optional<Value>)) {
    return std::string{mark_of(figure ? figure->bound : Bound::exact)} + text(value_of(figure));
}

/// What is in use, or failing that what was after the latest collection, marked with a star.
[[nodiscard]] std::string used_text(const MemoryUse& use);

}  // namespace pdstat::top
