#pragma once

#include <string>
#include <string_view>

namespace pdstat {

/// `text` as an RFC 4180 cell. One that a spreadsheet would take for a formula gets an apostrophe first.
[[nodiscard]] std::string csv_cell(std::string_view text);

}  // namespace pdstat
