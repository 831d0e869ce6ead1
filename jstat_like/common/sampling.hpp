// Sampling one target on a schedule.
#pragma once

#include <perfdata/reader.hpp>

#include <functional>

#include "jstat_like/common/schedule.hpp"

namespace pdstat {

/// Calls `use` with each sample, at whole multiples of the interval after the first, skipping those for
/// which it is too late. Says on standard error when the values turn stale or torn, and when counters did
/// not fit into the region.
///
/// Returns early, saying why, as soon as the target ends after its first sample. Throws OutputClosed as soon
/// as nobody reads standard output, and whatever the reader or `use` throws.
void sample_on_schedule(perfdata::Reader& reader, const Schedule& schedule,
                        const std::function<void(const perfdata::Snapshot&)>& use);

}  // namespace pdstat
