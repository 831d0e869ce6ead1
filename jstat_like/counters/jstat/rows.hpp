// Rows as text, JSON or CSV.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "jstat_like/counters/jstat/arguments.hpp"
#include "jstat_like/counters/jstat/columns.hpp"

namespace pdstat::jstat {

/// One value of a row.
struct Cell {
    enum class Kind : std::uint8_t { unknown, number, text };

    Kind kind = Kind::unknown;
    std::string text{};  ///< Digits, or a target's bytes.
};

/// A value, rounded as jstat rounds it.
[[nodiscard]] Cell make_cell(const Value& value, int decimals);

/// A header, and where it and its values go in a text table.
struct Heading {
    std::string header;
    std::size_t width = 0;
    Align header_align = Align::left;
    Align value_align = Align::left;
};

/// Formats rows, each with the header that is due before it.
class Rows {
public:
    /// In JSON and CSV, a header that repeats gets `_2`, `_3` and so on.
    Rows(const Arguments& arguments, std::vector<Heading> headings);

    /// `cells` has one for each heading.
    [[nodiscard]] std::string next(std::span<const Cell> cells);

private:
    [[nodiscard]] std::string text_header() const;
    [[nodiscard]] std::string text_row(std::span<const Cell> cells) const;
    [[nodiscard]] std::string json_row(std::span<const Cell> cells) const;
    [[nodiscard]] std::string csv_header() const;

    std::vector<Heading> headings_;
    Format format_;
    bool raw_;  // jstat's `-name` style: strings in quotes, and a space after the last header
    std::int64_t header_every_;
    std::int64_t printed_ = 0;
};

}  // namespace pdstat::jstat
