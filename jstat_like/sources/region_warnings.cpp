#include "jstat_like/sources/region_warnings.hpp"

#include <fmt/format.h>

#include <utility>

#include "jstat_like/common/output.hpp"

namespace pdstat {

void RegionWarnings::check(const perfdata::Snapshot& snapshot) {
    using perfdata::Freshness;
    const Freshness before = std::exchange(freshness_, snapshot.freshness());
    if (freshness_ != before && freshness_ == Freshness::stalled) {
        report("warning: the publisher has stalled, so these values are stale; is the process stopped?");
    } else if (freshness_ != before && freshness_ == Freshness::torn) {
        report(
            "warning: the publisher stalled or died in the middle of a tick, so these values may be torn and "
            "stale");
    }
    if (snapshot.overflow_bytes() > 0 && !std::exchange(overflowed_, true)) {
        report(
            fmt::format("warning: region overflow: {} bytes of counters did not fit and are missing; make "
                        "the region larger (-XX:PerfDataMemorySize for a JVM)",
                        snapshot.overflow_bytes()));
    }
}

}  // namespace pdstat
