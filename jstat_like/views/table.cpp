#include "jstat_like/views/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "jstat_like/common/csv.hpp"
#include "jstat_like/common/json.hpp"
#include "jstat_like/common/text.hpp"
#include "jstat_like/views/figure_text.hpp"

namespace pdstat {
namespace {

constexpr std::string_view bounds_key = "bounds";

void add_member(JsonObject& object, const Field& field) {
    std::visit(
        [&]<typename Value>(const Value& value) {
            if constexpr (std::same_as<Value, std::monostate>) {
                object.add_raw(field.key, "null");
            } else {
                object.add(field.key, value);
            }
        },
        field.value);
}

std::string json_row(std::span<const Field> row) {
    JsonObject object;
    JsonObject bounds;
    std::vector<std::pair<std::string_view, JsonObject>> parents;
    for (const Field& field : row) {
        if (field.key.empty()) {
            continue;
        }
        if (field.parent.empty()) {
            add_member(object, field);
        } else {
            const auto known = std::ranges::find(parents, field.parent, [](auto& one) { return one.first; });
            add_member(
                (known != parents.end() ? *known : parents.emplace_back(field.parent, JsonObject{})).second,
                field);
        }
        if (field.bound != Bound::exact) {
            bounds.add(field.parent.empty() ? field.key : fmt::format("{}.{}", field.parent, field.key),
                       word_for(field.bound));
        }
    }
    for (const auto& [name, members] : parents) {
        object.add(name, members);
    }
    return (bounds.empty() ? object : object.add(bounds_key, bounds)).line();
}

/// The member `gc` of the object `cpu_seconds` is the column `gc_cpu_seconds`.
std::string csv_key(const Field& field) {
    return field.parent.empty() ? field.key : fmt::format("{}_{}", field.key, field.parent);
}

std::string csv_value(const Field::Value& any) {
    return std::visit(
        []<typename Value>(const Value& value) -> std::string {
            if constexpr (std::same_as<Value, std::monostate>) {
                return "";
            } else if constexpr (std::same_as<Value, std::string>) {
                return csv_cell(valid_utf8(value));
            } else if constexpr (std::same_as<Value, std::vector<std::string>>) {
                return csv_cell(valid_utf8(fmt::to_string(fmt::join(value, " "))));
            } else {
                return fmt::to_string(value);
            }
        },
        any);
}

std::string cell_text(const Field& field) {
    return std::string{mark_of(field.bound)} + printable(field.text);
}

/// In columns of a terminal, as fmt pads text.
std::size_t display_width(std::string_view text) {
    const std::size_t room = 2 * text.size();
    return room - (fmt::formatted_size("{:{}}", text, room) - text.size());
}

std::string padded(std::string_view text, std::size_t width, bool align_left) {
    return align_left ? fmt::format("{:<{}} ", text, width) : fmt::format("{:>{}} ", text, width);
}

std::string ended_line(std::string line) {
    line.erase(line.find_last_not_of(' ') + 1);
    return line += '\n';
}

}  // namespace

Field::Value to_value(double number) {
    return std::isfinite(number) ? Field::Value{std::round(number * 1e6) / 1e6} : Field::Value{};
}

Field::Value to_value(WallTime time) { return seconds_since_1970(time); }

Field text_field(std::string key, const std::string& text) {
    return field(std::move(key), text.empty() ? std::nullopt : std::optional{text});
}

Field column(Field field, std::string title, std::string text, std::size_t least_width) {
    field.title = std::move(title);
    field.text = std::move(text);
    field.least_width = least_width;
    return field;
}

std::string RowPrinter::lines(std::span<const Field> row) {
    if (format_ != RowFormat::table) {
        return format_ == RowFormat::json ? json_row(row) : csv_lines(row);
    }
    return fit_columns(row) ? table_header() + table_line(row) : table_line(row);
}

std::string RowPrinter::lines(std::span<const std::vector<Field>> rows) {
    bool needs_header = false;
    for (const std::vector<Field>& row : rows) {
        needs_header = (format_ == RowFormat::table && fit_columns(row)) || needs_header;
    }
    std::string text = needs_header ? table_header() : "";
    for (const std::vector<Field>& row : rows) {
        text += lines(row);
    }
    return text;
}

bool RowPrinter::fit_columns(std::span<const Field> row) {
    std::vector<Column> columns;
    for (const Field& field : row) {
        if (field.title.empty()) {
            continue;
        }
        const std::size_t at = columns.size();
        std::string title = printable(field.title);
        const std::size_t before =
            at < columns_.size() && columns_[at].title == title ? columns_[at].width : 0;
        const std::size_t width =
            std::max({before, field.least_width, display_width(title), display_width(cell_text(field))});
        columns.push_back({std::move(title), width, field.align_left, field.banner});
    }
    // Nothing follows a last column, so one that is aligned left never has to widen.
    if (!columns.empty() && columns.back().align_left) {
        columns.back().width = 0;
    }
    return std::exchange(columns_, columns) != columns;
}

std::string RowPrinter::table_header() const {
    std::string banners;
    std::string titles;
    std::size_t banner_width = 0;
    for (std::size_t at = 0; at < columns_.size(); ++at) {
        const Column& one = columns_[at];
        titles += padded(one.title, one.width, one.align_left);
        banner_width += one.width + 1;
        if (at + 1 == columns_.size() || columns_[at + 1].banner != one.banner) {
            banners += one.banner.empty()
                           ? std::string(banner_width, ' ')
                           : fmt::format("{:-^{}} ", fmt::format(" {} ", one.banner), banner_width - 1);
            banner_width = 0;
        }
    }
    const bool has_banner = banners.find_first_not_of(' ') != std::string::npos;
    return (has_banner ? ended_line(banners) : "") + ended_line(titles);
}

std::string RowPrinter::table_line(std::span<const Field> row) const {
    std::string line;
    std::size_t at = 0;
    for (const Field& field : row) {
        if (!field.title.empty()) {
            line += padded(cell_text(field), columns_.at(at++).width, field.align_left);
        }
    }
    return ended_line(line);
}

std::string RowPrinter::csv_lines(std::span<const Field> row) {
    const bool is_first = csv_keys_.empty();
    std::vector<std::pair<std::string, const Field*>> fields;
    for (const Field& field : row) {
        if (!field.key.empty()) {
            fields.emplace_back(csv_key(field), &field);
        }
    }
    std::string text;
    if (is_first) {
        for (const auto& [key, field] : fields) {
            text += csv_value(csv_keys_.emplace_back(key)) + ',';
        }
        text.append(bounds_key) += '\n';
    }
    std::string bounds;
    for (const std::string& key : csv_keys_) {
        const auto found = std::ranges::find(fields, key, [](const auto& one) -> auto& { return one.first; });
        if (found != fields.end()) {
            const Field& field = *found->second;
            text += csv_value(field.value);
            if (field.bound != Bound::exact) {
                bounds += fmt::format("{}{}={}", bounds.empty() ? "" : " ", key, word_for(field.bound));
            }
        }
        text += ',';
    }
    return text + csv_value(bounds) + '\n';
}

}  // namespace pdstat
