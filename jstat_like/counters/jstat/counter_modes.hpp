// The modes that show counters by name.
#pragma once

#include "jstat_like/counters/jstat/arguments.hpp"

namespace pdstat::jstat {

/// `-list` and `-snap`.
void print_counters(const Arguments& arguments);

/// `-name` alone: a table with a column for each matching counter. One that appears later gets its column,
/// under a new header, except in CSV.
void sample_counters(const Arguments& arguments);

}  // namespace pdstat::jstat
