#include "jstat_like/common/csv.hpp"

namespace pdstat {

std::string csv_cell(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \n");
    const bool is_formula =
        first != std::string_view::npos && std::string_view{"=+-@\t\r"}.contains(text[first]);
    std::string cell = is_formula ? "'" : "";
    for (const char letter : text) {
        cell.append(letter == '"' ? 2 : 1, letter);
    }
    // Spreadsheets in some locales split at semicolons and tabs too.
    return text.find_first_of("\",;\t\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

}  // namespace pdstat
