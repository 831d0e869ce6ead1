#pragma once

#include <perfdata/snapshot.hpp>

namespace pdstat {

/// Says on standard error when a region's values turn stale or torn, and when counters did not fit into it.
/// Says each thing once, when it begins.
class RegionWarnings {
public:
    void check(const perfdata::Snapshot& snapshot);

private:
    perfdata::Freshness freshness_ = perfdata::Freshness::current;
    bool overflowed_ = false;
};

}  // namespace pdstat
