#pragma once

#include "tests/unit/writer/published.hpp"

namespace testing {

/// A Published with a monitor and two collectors.
struct Monitored : Published {
    using Published::Published;

    perfdata::GcMonitor gc{region};
    perfdata::Collector young = gc.collector(perfdata::CollectorKind::young, "Copy");
    perfdata::Collector marker = gc.collector(perfdata::CollectorKind::concurrent, "Mark");
};

}  // namespace testing
