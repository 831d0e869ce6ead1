#pragma once

#include <string>
#include <vector>

#include "jstat_like/sources/replay.hpp"
#include "jstat_like/views/table.hpp"

namespace pdstat::top {

struct Options {
    std::string sort = "sat";
    std::string filter;
    std::vector<std::string> words;  ///< A TARGET to filter by, an INTERVAL, or both.
    RowFormat format = RowFormat::table;
    Replay replay;
    std::vector<std::string> hosts;
};

/// Runs until the user quits. Without a terminal, and for JSON or CSV, prints one table. Throws Error.
void run(const Options& options);

}  // namespace pdstat::top
