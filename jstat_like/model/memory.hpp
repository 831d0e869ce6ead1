#pragma once

#include "jstat_like/model/collector.hpp"
#include "jstat_like/model/counters.hpp"
#include "jstat_like/model/metrics.hpp"

namespace pdstat {

/// Sets `metrics.pools` and `metrics.heap`, to agree with a JVM's management beans.
void measure_memory(const Counters& counters, const CollectorTraits& collector, Metrics& metrics);

}  // namespace pdstat
