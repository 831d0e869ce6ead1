#include "jstat_like/views/top/list_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "jstat_like/views/top/figures.hpp"

namespace pdstat::top {
namespace {

constexpr std::size_t size_width = 6;  // with the space before it
constexpr std::array share_columns{Column::cpu, Column::gc, Column::pause, Column::saturation};

bool is_text(Column column) { return column >= Column::name && column <= Column::runtime; }

std::string aligned(std::string_view text, std::size_t width, bool left) {
    return left ? fit(text, width) : fmt::format("{:>{}}", text, width);
}

Style share_style(Column column, std::optional<double> share) {
    if (share && *share < 0.0005) {
        return Style::faint;
    }
    switch (column) {
        case Column::gc:
            return style_for(share, 0.25, 0.5);
        case Column::pause:
            return style_for(share, 0.05, 0.2);
        default:
            return style_for(share, 0.7, 0.9);
    }
}

std::vector<std::string> plain_cells(const Row& row) {
    const auto& heap = row.host.metrics.heap;
    std::vector<std::string> cells{std::to_string(row.host.process.pid),
                                   row.name,
                                   row.user,
                                   row.runtime,
                                   size_text(heap ? std::optional{heap->used} : std::nullopt),
                                   size_text(heap ? heap->max : std::nullopt)};
    for (const Column column : share_columns) {
        cells.push_back(percent_text(figure_of(row, column)));
    }
    return cells;
}

}  // namespace

ListView::ListView(std::span<const Row* const> rows, std::size_t total_width)
    : widths_{4, 5, 5, 8, size_width + 5, 0, 5, 7, 5} {
    auto wanted = widths_;
    for (const Row* row : rows) {
        const auto pid_width = std::to_string(row->host.process.pid).size();
        const std::array needs{pid_width, width_of(row->name), width_of(row->user), width_of(row->runtime)};
        std::ranges::transform(needs, wanted, wanted.begin(),
                               [](std::size_t need, std::size_t most) { return std::max(need, most); });
    }
    widths_.front() = wanted.front();
    const std::size_t taken = std::accumulate(widths_.begin(), widths_.end(), widths_.size() - 1);
    std::size_t spare = total_width - std::min(total_width, taken);
    const auto grow = [&spare](std::size_t& column, std::size_t most) {
        const std::size_t more = std::min(spare, most - std::min(most, column));
        column += more;
        spare -= more;
    };
    const auto grow_text = [&](Column column, std::size_t most) {
        const auto at = static_cast<std::size_t>(column);
        grow(widths_.at(at), std::min(most, wanted.at(at)));
    };
    // What matters most gets its room first.
    grow_text(Column::name, 12);
    grow(chart_width_, 7);
    grow_text(Column::runtime, 15);
    grow_text(Column::user, 8);
    grow_text(Column::name, 20);
    if (spare > 5) {
        --spare;  // for the space after it
        grow(widths_.at(static_cast<std::size_t>(Column::cpu)), 5);
    }
    grow_text(Column::runtime, 24);
    grow(widths_.at(static_cast<std::size_t>(Column::heap)), size_width + 10);
    grow(chart_width_, 15);
    grow_text(Column::name, 40);
    grow_text(Column::user, 16);
    grow(widths_.at(static_cast<std::size_t>(Column::heap)), size_width + 16);
    grow(chart_width_, total_width);
}

Line ListView::header(const Order& order) const {
    Line line;
    for (std::size_t at = 0; at < widths_.size(); ++at) {
        const auto column = static_cast<Column>(at);
        const bool sorted = column == order.column;
        const bool falling = (column >= Column::heap) != order.reversed;
        const std::string_view arrow = falling ? glyph("▼", "v") : glyph("▲", "^");
        if (width(column) > 0) {
            const std::string title = std::string{column_titles.at(at)}.append(sorted ? arrow : "");
            line.push_back({aligned(title, width(column), is_text(column) || column == Column::heap),
                            sorted ? Style::sorted : Style::heading});
            line.push_back({" ", Style::heading});
        }
    }
    line.push_back({fit(chart_width_ < 11 ? "HISTORY" : "SAT HISTORY", chart_width_), Style::heading});
    return line;
}

Line ListView::line(const Row& row, bool selected) const {
    const Metrics& metrics = row.host.metrics;
    Line line{{fmt::format("{:>{}} ", row.host.process.pid, width(Column::pid))},
              {fit(row.name, width(Column::name)) + ' ', Style::strong},
              {fit(row.user, width(Column::user)) + ' '},
              {fit(row.runtime, width(Column::runtime)) + ' ', Style::accent}};
    if (metrics.stalled) {
        line.push_back({fit("stalled", width(Column::heap) + 1), Style::warning});
    } else {
        std::ranges::move(memory_bar(metrics.heap, width(Column::heap) - size_width),
                          std::back_inserter(line));
        const auto used = metrics.heap ? std::optional{metrics.heap->used} : std::nullopt;
        line.push_back({fmt::format("{:>{}} ", size_text(used), size_width)});
    }
    for (const Column column : share_columns) {
        if (const auto share = figure_of(row, column); width(column) > 0) {
            line.push_back(
                {fmt::format("{:>{}} ", percent_text(share), width(column)), share_style(column, share)});
        }
    }
    line.push_back({sparkline(row.history.saturation, chart_width_, 1),
                    share_style(Column::saturation, metrics.ratios.saturation)});
    if (selected) {
        for (Span& span : line) {
            span.style = Style::selected;
        }
    }
    return line;
}

Line summary(const Board& board) {
    std::optional<double> heap;
    std::optional<double> cores;
    std::optional<double> gc_cores;
    const auto add = [](std::optional<double>& sum, std::optional<double> part) {
        sum = part ? std::optional{sum.value_or(0) + *part} : sum;
    };
    for (const Row& row : board.rows()) {
        add(heap, figure_of(row, Column::heap));
        add(cores, row.history.process.cores.last());
        add(gc_cores, row.history.gc.cores.last());
    }
    const std::size_t count = board.rows().size();
    Line line{
        {"pdstat top  ", Style::accent},
        {std::to_string(count), Style::strong},
        {count == 1 ? " process   heap " : " processes   heap "},
        {size_text(heap ? std::optional{static_cast<std::int64_t>(std::min(*heap, 9e18))} : std::nullopt),
         Style::strong},
        {"   cores busy "},
        {cores_text(cores), Style::strong},
        {", in GC "},
        {cores_text(gc_cores), Style::strong}};
    if (!board.skipped().empty()) {
        line.push_back({fmt::format("   {} unreadable", board.skipped().size()), Style::warning});
    }
    return line;
}

std::string plain_table(const Board& board, const Order& order) {
    std::vector<std::vector<std::string>> lines{{column_titles.begin(), column_titles.end()}};
    lines.front().insert(lines.front().begin() + static_cast<int>(Column::heap) + 1, "MAX");
    for (const Row* row : arrange(board, order)) {
        lines.push_back(plain_cells(*row));
    }
    std::vector<std::size_t> widths(lines.front().size());
    for (const auto& cells : lines) {
        for (std::size_t at = 0; at < cells.size(); ++at) {
            widths[at] = std::max(widths[at], width_of(cells[at]));
        }
    }
    std::string table;
    for (const auto& cells : lines) {
        for (std::size_t at = 0; at < cells.size(); ++at) {
            table += aligned(cells[at], widths[at], is_text(static_cast<Column>(at)));
            table += at + 1 < cells.size() ? "  " : "\n";
        }
    }
    return table;
}

}  // namespace pdstat::top
