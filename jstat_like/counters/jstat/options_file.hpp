// The tables that a user defines in `~/.jvmstat/jstat_options`.
#pragma once

#include <perfdata/error.hpp>

#include <map>
#include <string_view>
#include <vector>

#include "jstat_like/counters/jstat/columns.hpp"

namespace pdstat::jstat {

/// As in jstat, a mistake spoils only the table that holds it. Each message starts with a path and a line.
struct UserTables {
    std::map<std::string_view, std::vector<Column>> tables;  ///< By their option's name.
    /// By the name of the table that they spoil, which is empty for one that lies between tables. The code is
    /// `limit_exceeded` if jstat would have understood the table.
    std::map<std::string_view, perfdata::Error> mistakes;
};

/// Parses jstat's language of options and columns. The result points into `text`.
[[nodiscard]] UserTables parse_options_file(std::string_view text, std::string_view path);

}  // namespace pdstat::jstat
