#include "jstat_like/views/top/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "jstat_like/views/top/detail_view.hpp"
#include "jstat_like/views/top/findings_panel.hpp"
#include "jstat_like/views/top/list_view.hpp"

namespace pdstat::top {
namespace {

using Kind = Key::Kind;

Lines help_lines() {
    constexpr auto keys = std::to_array<Hint>({
        {"Up Down k j", "Move; also PgUp, PgDn, Home and End"},
        {"Enter", "Open the process: memory, CPU, pauses, command line, counters"},
        {"/", "Filter the processes, or search the counters of the open one"},
        {"Esc", "Clear the filter or search, or else go back"},
        {"s Left Right", "Sort by another column"},
        {"r", "Reverse the order"},
        {"q", "Quit"},
    });
    Lines lines;
    const auto add = [&lines](std::string_view term, std::string_view meaning) {
        lines.push_back({{fmt::format("  {:<14}", term), Style::accent}, {std::string{meaning}}});
    };
    lines.push_back({{"KEYS", Style::strong}});
    for (const auto& [key, action] : keys) {
        add(key, action);
    }
    lines.push_back({{"COLUMNS", Style::strong}});
    for (const Column column : figure_columns) {
        add(about(column).title, about(column).meaning);
    }
    add(">= <= ~ -", "At least, at most, an estimate, unknown");
    add("stalled", "The process has stopped publishing its counters");
    return lines;
}

/// Where a key leads from `position`. It may lie past the end.
std::size_t moved(std::size_t position, Kind direction, std::size_t height) {
    switch (direction) {
        case Kind::up:
            return position - std::min<std::size_t>(position, 1);
        case Kind::down:
            return position + 1;
        case Kind::page_up:
            return position - std::min(position, height);
        case Kind::page_down:
            return position + height;
        case Kind::home:
            return 0;
        default:
            return std::numeric_limits<std::size_t>::max();
    }
}

/// The first line to show, so that no room is left empty below the last.
std::size_t scrolled(std::size_t first, std::size_t lines, std::size_t height) {
    return std::min(first, lines - std::min(lines, height));
}

}  // namespace

Lines Session::render(Size size) {
    const std::size_t height = std::max<std::size_t>(size.height, 4);
    body_height_ = height - (opened_ ? 2 : 3);
    Lines lines;
    if (shows_help_) {
        lines = help_lines();
    } else if (opened_) {
        render_detail(lines, size.width);
    } else {
        render_list(lines, size.width);
    }
    lines.resize(height - 1);
    lines.push_back(footer());
    return lines;
}

void Session::render_list(Lines& lines, std::size_t width) {
    const std::vector<const Row*> rows = arrange(*processes_, order_);
    const auto followed =
        std::ranges::find_if(rows, [this](const Row* row) { return row->sample.key == selected_; });
    cursor_ = followed != rows.end() ? static_cast<std::size_t>(followed - rows.begin())
                                     : scrolled(cursor_, rows.size(), 1);
    // The processes that could not be read come into view with the last row.
    const std::size_t below =
        cursor_ + 1 >= rows.size() ? std::min(processes_->skipped().size(), body_height_ / 2) : 0;
    first_row_ = std::clamp(first_row_, scrolled(cursor_, cursor_ + 1 + below, body_height_), cursor_);
    first_row_ = scrolled(first_row_, rows.size() + below, body_height_);

    const ListView view{rows, order_.column, width};
    lines = {summary(*processes_), view.header(order_)};
    for (std::size_t at = first_row_; at < std::min(rows.size(), first_row_ + body_height_); ++at) {
        lines.push_back(view.line(*rows[at], at == cursor_));
    }
    if (rows.empty()) {
        lines.push_back(
            {{processes_->rows().empty() ? "No process publishes counters that this user may read."
                                         : "No process matches the filter."}});
    }
    for (const auto& skipped : processes_->skipped()) {
        lines.push_back({{fit(displayable(skipped_message(skipped)), width), Style::warning}});
    }
}

void Session::render_detail(Lines& lines, std::size_t width) {
    const auto row = std::ranges::find_if(processes_->rows(),
                                          [this](const Row& other) { return other.sample.key == opened_; });
    if (row == processes_->rows().end()) {
        lines.push_back({{"The process has ended, or can no longer be read.", Style::warning}});
        return;
    }
    const DetailView view{*row, search_, width, findings_panel(processes_->observation(), width)};
    first_line_ = scrolled(first_line_, view.line_count(), body_height_);
    lines.push_back(DetailView::title(*row));
    for (std::size_t at = first_line_; at < std::min(view.line_count(), first_line_ + body_height_); ++at) {
        lines.push_back(view.line(at));
    }
}

Line Session::footer() const {
    if (shows_help_) {
        return hints({{"Any key", "Back"}});
    }
    const std::string& text = opened_ ? search_ : order_.filter;
    Line prompt;
    if (is_typing_ || !text.empty()) {
        prompt = {{opened_ ? "Search: " : "Filter: ", Style::accent},
                  {displayable(text).append(is_typing_ ? "_  " : "  "), Style::strong}};
    }
    if (is_typing_) {
        return hints({{"Enter", "Keep"}, {"Esc", "Clear"}}, prompt);
    }
    return opened_ ? hints({{"Esc", "Back"},
                            {"/", "Search counters"},
                            {"PgDn", "More"},
                            {"?", "Help"},
                            {"q", "Quit"}},
                           prompt)
                   : hints({{"Enter", "Open"},
                            {"/", "Filter"},
                            {"s", "Sort"},
                            {"r", "Reverse"},
                            {"?", "Help"},
                            {"q", "Quit"}},
                           prompt);
}

void Session::press(Key key) {
    is_over_ = key.kind == Kind::hang_up;
    if (key.kind == Kind::redraw) {
        return;
    }
    if (std::exchange(shows_help_, false)) {
        return;
    }
    if (is_typing_ && (key.kind == Kind::letter || key.kind == Kind::erase)) {
        type(key);
        return;
    }
    const bool was_typing = std::exchange(is_typing_, false);
    switch (key.kind) {
        case Kind::letter:
            command(key.letter);
            break;
        case Kind::enter:
            if (!was_typing) {
                open();
            }
            break;
        case Kind::escape:
        case Kind::erase:
            if (std::exchange(typed_text(), "").empty() && !was_typing) {
                opened_.reset();
            }
            break;
        case Kind::left:
        case Kind::right:
            command(key.kind == Kind::left ? '<' : '>');
            break;
        case Kind::help:
            command('?');
            break;
        default:
            move(key.kind);
    }
}

void Session::type(Key key) {
    std::string& text = typed_text();
    first_line_ = 0;
    if (key.kind == Kind::letter) {
        text += key.letter;
        return;
    }
    // Back to the start of a character.
    while (!text.empty() && (text.back() & 0xC0) == 0x80) {
        text.pop_back();
    }
    text.resize(text.size() - (text.empty() ? 0 : 1));
}

void Session::command(char letter) {
    if (letter == 'q') {
        is_over_ = true;
    } else if (letter == '?' || letter == 'h') {
        shows_help_ = true;
    } else if (letter == '/') {
        is_typing_ = true;
    } else if (letter == 'k' || letter == 'j') {
        move(letter == 'k' ? Kind::up : Kind::down);
    } else if (!opened_ && letter == 'r') {
        order_.reversed = !order_.reversed;
    } else if (!opened_ && (letter == 's' || letter == '>' || letter == '<')) {
        const std::size_t step = letter == '<' ? column_count - 1 : 1;
        order_.column = static_cast<Column>((static_cast<std::size_t>(order_.column) + step) % column_count);
        order_.reversed = false;
    }
}

void Session::move(Kind direction) {
    if (opened_) {
        first_line_ = moved(first_line_, direction, body_height_);
    } else if (const auto rows = arrange(*processes_, order_); !rows.empty()) {
        cursor_ = std::min(moved(cursor_, direction, body_height_), rows.size() - 1);
        selected_ = rows[cursor_]->sample.key;
    }
}

void Session::open() {
    if (const auto rows = arrange(*processes_, order_); !opened_ && cursor_ < rows.size()) {
        opened_ = selected_ = rows[cursor_]->sample.key;
        processes_->observe(rows[cursor_]->sample);
        first_line_ = 0;
    }
}

}  // namespace pdstat::top
