#pragma once

#include "jstat_like/runtimes/counters.hpp"

namespace pdstat::published {

/// Sets the pools, the heap and what is outside it, from the spaces that the runtime has declared.
void read_spaces(const Counters& counters, RuntimeMemory& memory);

}  // namespace pdstat::published
