// The one renderer of rows: as a table for people, and as JSON or CSV for programs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "jstat_like/sample/figure.hpp"

namespace pdstat {

enum class RowFormat : std::uint8_t { table, json, csv };

/// One member of a row.
struct Field {
    /// Unknown, or a value. Text may be a target's, and is made safe for each format.
    using Value =
        std::variant<std::monostate, bool, std::int64_t, double, std::string, std::vector<std::string>>;

    /// Its name in JSON and CSV. A field without one is only in the table.
    std::string key{};
    Value value{};
    Bound bound = Bound::exact;
    /// If set, JSON has the field inside an object of this name.
    std::string_view parent{};

    /// Its heading in the table. A field without one is only in JSON and CSV.
    std::string title{};
    /// Its cell in the table, without the mark of its bound.
    std::string text{};
    std::size_t least_width = 0;
    bool align_left = false;
    /// A heading above the titles, which neighbours with the same one share.
    std::string_view banner{};
};

/// Numbers are rounded to six places, which is finer than any clock behind them.
[[nodiscard]] Field::Value to_value(double number);
[[nodiscard]] inline Field::Value to_value(Seconds time) { return to_value(time.count()); }
[[nodiscard]] inline Field::Value to_value(std::int64_t number) { return number; }
[[nodiscard]] inline Field::Value to_value(bool flag) { return flag; }
[[nodiscard]] inline Field::Value to_value(std::string text) { return text; }
/// In seconds since 1970, to the millisecond.
[[nodiscard]] Field::Value to_value(WallTime time);

template <typename Value>
[[nodiscard]] Field::Value to_value(const std::optional<Value>& value) {
    return value ? to_value(*value) : Field::Value{};
}

/// A field for JSON and CSV.
template <typename Value>
[[nodiscard]] Field field(std::string key, const Value& value) {
    Field result{.value = to_value(value)};
    result.key = std::move(key);
    return result;
}

template <typename Value>
[[nodiscard]] Field field(std::string key, const MaybeFigure<Value>& figure) {
    Field result{.value = to_value(value_of(figure)), .bound = figure ? figure->bound : Bound::exact};
    result.key = std::move(key);
    return result;
}

/// A field for JSON and CSV whose value is unknown if the text is empty.
[[nodiscard]] Field text_field(std::string key, const std::string& text);

/// The field, with a column in the table too.
[[nodiscard]] Field column(Field field, std::string title, std::string text, std::size_t least_width);

/// Prints rows as they come. JSON and CSV get a last member, `bounds`, that names each figure that is not
/// exact; the table marks their cells.
class RowPrinter {
public:
    explicit RowPrinter(RowFormat format) : format_{format} {}

    /// The row's line. In a table it follows a header if the columns are new or have had to widen. CSV has
    /// one header, and keeps the columns of the first row.
    [[nodiscard]] std::string lines(std::span<const Field> row);

    /// The lines of rows that are known together, so that a table needs only one header.
    [[nodiscard]] std::string lines(std::span<const std::vector<Field>> rows);

private:
    struct Column {
        std::string title;
        std::size_t width;
        bool align_left;
        std::string_view banner;
        bool operator==(const Column&) const = default;
    };

    /// Widens or replaces the columns to suit the row, and returns whether they changed.
    bool fit_columns(std::span<const Field> row);
    [[nodiscard]] std::string table_header() const;
    [[nodiscard]] std::string table_line(std::span<const Field> row) const;
    [[nodiscard]] std::string csv_lines(std::span<const Field> row);

    RowFormat format_;
    std::vector<Column> columns_;
    std::vector<std::string> csv_keys_;
};

}  // namespace pdstat
