// The tables that a user defines in `~/.jvmstat/jstat_options`.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "jstat_like/counters/jstat/columns.hpp"

namespace pdstat::jstat {

/// Tables by their option's name.
using UserTables = std::map<std::string_view, std::vector<Column>>;

/// Parses jstat's language of options and columns. The result points into `text`. Throws Error, whose
/// message starts with `path` and a line number.
[[nodiscard]] UserTables parse_options_file(std::string_view text, std::string_view path);

}  // namespace pdstat::jstat
