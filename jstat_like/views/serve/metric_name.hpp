#pragma once

#include <string>

#include "jstat_like/sample/application.hpp"

namespace pdstat::serve {

/// A valid metric name for any of an application's counters, with the suffixes of its units and type. It is
/// none of the exporter's or Prometheus's own, and a gauge's is never a counter's.
[[nodiscard]] std::string metric_name(const CounterKind& kind);

}  // namespace pdstat::serve
