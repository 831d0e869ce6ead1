// A JVM's heap as its management beans show it. A size whose counter may be out of date is left unknown.
#pragma once

#include "jstat_like/runtimes/counters.hpp"
#include "jstat_like/runtimes/hotspot/gc_traits.hpp"
#include "jstat_like/runtimes/hotspot/live_sizes.hpp"

namespace pdstat::hotspot {

/// Sets the heap's pools, and all of the heap but `used_after_gc`.
void read_heap_pools(const Counters& counters, const Jvm& jvm, const LiveSizes& live, RuntimeMemory& memory);

}  // namespace pdstat::hotspot
