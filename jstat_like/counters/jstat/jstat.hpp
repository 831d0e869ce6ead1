#pragma once

#include "jstat_like/counters/jstat/arguments.hpp"

namespace pdstat::jstat {

/// Does what jstat does, in every mode but `help` and `version`. Throws Error.
void run(const Arguments& arguments);

}  // namespace pdstat::jstat
