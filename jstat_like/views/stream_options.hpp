#pragma once

#include <string>

#include "jstat_like/views/table.hpp"

namespace pdstat {

/// What was typed for a view that prints rows about one target. An empty word was not given.
struct StreamOptions {
    std::string target, interval, count, duration;
    RowFormat format = RowFormat::table;
};

}  // namespace pdstat
