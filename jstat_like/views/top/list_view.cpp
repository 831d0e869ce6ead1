#include "jstat_like/views/top/list_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "jstat_like/views/top/charts.hpp"

namespace pdstat::top {
namespace {

std::string aligned(std::string_view text, std::size_t width, bool left) {
    return left ? fit(text, width) : fmt::format("{:>{}}", text, width);
}

/// The width that a column needs for all of its cells, and for its title with an arrow. A figure has room for
/// a mark, so that the columns stay where they are when one appears.
std::size_t full_width(std::span<const Row* const> rows, Column column) {
    std::size_t width = std::max<std::size_t>(about(column).title.size() + 1, column >= Column::heap ? 6 : 0);
    for (const Row* row : rows) {
        width = std::max(width, width_of(cell(*row, column).text));
    }
    return width;
}

/// Whether some process's recent share has been high enough for a warning.
bool has_warned(std::span<const Row* const> rows, Column column, Series History::* series) {
    constexpr std::size_t recent_samples = 60;
    return std::ranges::any_of(rows, [&](const Row* row) {
        return (row->history.*series).peak(recent_samples) >= about(column).warning;
    });
}

/// The sum of a figure over all processes. If only some have the figure, the sum is a lower bound.
MaybeFigure<double> total_of(const ProcessList& processes, MaybeFigure<double> (*part_of)(const Row&)) {
    std::optional<double> sum;
    Bound bound = Bound::exact;
    for (const Row& row : processes.rows()) {
        const auto part = part_of(row);
        sum = part ? sum.value_or(0) + part->value : sum;
        bound = combined(bound, part ? part->bound : Bound::lower);
    }
    return figure_of(sum, bound);
}

}  // namespace

ListView::ListView(std::span<const Row* const> rows, Column sorted, std::size_t total_width) {
    std::size_t spare = total_width + 1;
    const auto width = [this](Column column) -> auto& { return widths_.at(std::to_underlying(column)); };
    // A column that is not needed is shown only if it fits, with the space after it.
    const auto show = [&](Column column, bool is_needed = false) {
        const std::size_t least = is_text(column) ? about(column).title.size() + 1 : full_width(rows, column);
        if (width(column) == 0 && (is_needed || least < spare)) {
            width(column) = least;
            spare -= std::min(spare, least + 1);
        }
    };
    const auto grow = [&spare](std::size_t& part, std::size_t most) {
        const std::size_t more = std::min(spare, most - std::min(most, part));
        part += more;
        spare -= more;
    };
    const auto grow_text = [&](Column column, std::size_t most) {
        grow(width(column), std::min(most, full_width(rows, column)));
    };
    const auto show_if_known = [&](Column column) {
        if (std::ranges::any_of(rows,
                                [column](const Row* row) { return figure_in(*row, column).has_value(); })) {
            show(column);
        }
    };

    // What matters most gets its room first.
    for (const Column column : {Column::pid, Column::name, Column::user, Column::runtime, Column::heap,
                                Column::gc, Column::stopped, Column::saturation, sorted}) {
        show(column, true);
    }
    spare -= std::min<std::size_t>(spare, 1);  // The chart has no space after it, but the others have.
    grow_text(Column::name, 12);
    if (has_warned(rows, Column::starved, &History::starved)) {
        show(Column::starved);
    }
    if (has_warned(rows, Column::throttled, &History::throttled)) {
        show(Column::throttled);
    }
    grow(bar_width_, 4);
    grow_text(Column::runtime, 15);
    grow(chart_width_, 7);
    grow_text(Column::user, 8);
    show(Column::cpu);
    grow_text(Column::name, 20);
    for (const Column column :
         {Column::longest_pause, Column::allocation, Column::memory, Column::starved, Column::throttled}) {
        show_if_known(column);
    }
    grow_text(Column::runtime, 24);
    grow(bar_width_, 10);
    grow(chart_width_, 15);
    grow_text(Column::name, 40);
    grow_text(Column::user, 16);
    grow(bar_width_, 16);
    grow(chart_width_, total_width);
}

Line ListView::header(const Order& order) const {
    Line line;
    for (std::size_t at = 0; at < widths_.size(); ++at) {
        const auto column = static_cast<Column>(at);
        const bool sorted = column == order.column;
        const bool falling = (column >= Column::heap) != order.reversed;
        const std::string_view arrow = falling ? glyph("▼", "v") : glyph("▲", "^");
        if (const std::size_t width = widths_.at(at); width > 0) {
            const std::string title = std::string{about(column).title}.append(sorted ? arrow : "");
            line.push_back({column == Column::heap ? fit(title, bar_width_ + width)
                                                   : aligned(title, width, is_text(column)),
                            sorted ? Style::sorted : Style::heading});
            line.push_back({" ", Style::heading});
        }
    }
    const std::string_view chart_title = chart_width_ < 11 ? "HISTORY" : "SAT HISTORY";
    line.push_back({fit(chart_width_ < chart_title.size() ? "" : chart_title, chart_width_), Style::heading});
    return line;
}

Line ListView::line(const Row& row, bool selected) const {
    Line line;
    for (std::size_t at = 0; at < widths_.size(); ++at) {
        const auto column = static_cast<Column>(at);
        if (column == Column::heap) {
            line.append_range(memory_bar(row.sample.memory.heap, bar_width_) | std::views::as_rvalue);
        }
        if (const std::size_t width = widths_.at(at); width > 0) {
            const StyledText whole = cell(row, column);
            line.push_back({aligned(whole.text, width, is_text(column)) + ' ', whole.style});
        }
    }
    line.push_back({sparkline(row.history.saturation, chart_width_, 1), cell(row, Column::saturation).style});
    if (selected) {
        for (StyledText& span : line) {
            span.style = Style::selected;
        }
    }
    return line;
}

Line summary(const ProcessList& processes) {
    const auto heap = total_of(processes, [](const Row& row) { return figure_in(row, Column::heap); });
    const auto cores = total_of(processes, [](const Row& row) { return row.history.process.latest_cores(); });
    const auto gc_cores = total_of(processes, [](const Row& row) { return row.history.gc.latest_cores(); });
    const bool is_after_gc = std::ranges::any_of(processes.rows(), [](const Row& row) {
        return !row.sample.memory.heap.used && row.sample.memory.heap.used_after_gc;
    });
    const std::size_t count = processes.rows().size();
    Line line{{"pdstat top  ", Style::accent},
              {std::to_string(count), Style::strong},
              {count == 1 ? " process   heap " : " processes   heap "},
              {(is_after_gc ? "*" : "") + marked(heap, size_text), Style::strong},
              {"   cores busy "},
              {marked(cores, cores_text), Style::strong},
              {", in GC "},
              {marked(gc_cores, cores_text), Style::strong}};
    if (!processes.skipped().empty()) {
        line.push_back({fmt::format("   {} unreadable", processes.skipped().size()), Style::warning});
    }
    return line;
}

}  // namespace pdstat::top
