#include "jstat_like/counters/jstat/rows.hpp"

#include <fmt/compile.h>

#include <cmath>
#include <map>
#include <ranges>

#include "jstat_like/common/csv.hpp"
#include "jstat_like/common/json.hpp"
#include "jstat_like/common/output.hpp"
#include "jstat_like/common/text.hpp"

namespace pdstat::jstat {
namespace {

/// The length in UTF-16 units, by which jstat pads.
std::size_t java_length(std::string_view text) {
    std::size_t length = 0;
    while (!text.empty()) {
        length += take_character(text) > 0xFFFFU ? 2U : 1U;
    }
    return length;
}

/// Appends `text`, padded to `width`, and a space.
void append_cell(std::string& line, std::string_view text, std::size_t width, Align align) {
    const std::size_t padding = align == Align::unpadded ? 0 : width - std::min(width, java_length(text));
    const std::size_t before = align == Align::left ? 0 : padding / (align == Align::centre ? 2 : 1);
    line.append(before, ' ').append(text).append(padding - before + 1, ' ');
}

/// Puts a newline in place of the separator that follows the last cell.
std::string ended(std::string line) {
    line.resize(std::max<std::size_t>(line.size(), 1));
    line.back() = '\n';
    return line;
}

std::string csv_row(std::span<const Cell> cells) {
    std::string line;
    for (const Cell& cell : cells) {
        line.append(cell.kind == Cell::Kind::text ? csv_cell(for_stdout(cell.text)) : cell.text).append(",");
    }
    return ended(std::move(line));
}

}  // namespace

Cell make_cell(const Value& value, int decimals) {
    if (const auto* text = std::get_if<std::string_view>(&value)) {
        return {.kind = Cell::Kind::text, .text = std::string{*text}};
    }
    double number = std::get<double>(value);
    if (!std::isfinite(number)) {
        return {};
    }
    // Java rounds this one number, which lies just above a tie, towards zero.
    if (decimals == 3 && std::abs(number) == 0.0005) {
        number = std::copysign(0.0, number);
    }
    return {.kind = Cell::Kind::number, .text = fmt::format(FMT_COMPILE("{:.{}f}"), number, decimals)};
}

Rows::Rows(const Arguments& arguments, std::vector<Heading> headings)
    : headings_{std::move(headings)},
      format_{arguments.format},
      raw_{arguments.mode != Mode::table},
      header_every_{arguments.header_every} {
    if (format_ == Format::text) {
        return;
    }
    std::map<std::string, int> uses;
    for (Heading& heading : headings_) {
        if (const int use = ++uses[heading.header]; use > 1) {
            heading.header += '_' + std::to_string(use);
        }
    }
}

std::string Rows::next(std::span<const Cell> cells) {
    const std::int64_t row = printed_++;
    switch (format_) {
        case Format::json:
            return json_row(cells);
        case Format::csv:
            return (row == 0 ? csv_header() : "") + csv_row(cells);
        default:
            const bool needs_header = row == 0 || (header_every_ > 0 && row % header_every_ == 0);
            return needs_header ? text_header() + text_row(cells) : text_row(cells);
    }
}

std::string Rows::text_header() const {
    std::string line;
    for (const Heading& heading : headings_) {
        append_cell(line, for_stdout(heading.header), heading.width, heading.header_align);
    }
    return raw_ ? line + '\n' : ended(std::move(line));
}

std::string Rows::text_row(std::span<const Cell> cells) const {
    constexpr std::size_t usual_cell = 12;
    std::string line;
    line.reserve(cells.size() * usual_cell);
    for (const auto& [heading, cell] : std::views::zip(headings_, cells)) {
        std::string text = cell.kind == Cell::Kind::unknown ? "-" : cell.text;
        if (cell.kind == Cell::Kind::text) {
            text = raw_ ? '"' + for_stdout(text) + '"' : for_stdout(text);
        }
        append_cell(line, text, heading.width, heading.value_align);
    }
    return ended(std::move(line));
}

std::string Rows::json_row(std::span<const Cell> cells) const {
    JsonObject object;
    for (const auto& [heading, cell] : std::views::zip(headings_, cells)) {
        if (cell.kind == Cell::Kind::text) {
            object.add(heading.header, cell.text);
        } else {
            object.add_raw(heading.header, cell.kind == Cell::Kind::number ? cell.text : "null");
        }
    }
    return object.line();
}

std::string Rows::csv_header() const {
    std::string line;
    for (const Heading& heading : headings_) {
        line.append(csv_cell(for_stdout(heading.header))).append(",");
    }
    return ended(std::move(line));
}

}  // namespace pdstat::jstat
