// One target's region as it is, for the commands that show counters.
#pragma once

#include <sys/types.h>
#include <perfdata/reader.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "jstat_like/common/schedule.hpp"
#include "jstat_like/common/vmid.hpp"
#include "jstat_like/sources/region_warnings.hpp"

namespace pdstat {

/// Reads under the guard against hanging.
class RegionStream {
public:
    /// Throws Error.
    explicit RegionStream(const Vmid& target);

    /// Nothing for a file.
    [[nodiscard]] std::optional<pid_t> pid() const { return reader_.pid(); }

    /// Valid until the next sample. Warns on standard error of stale values. Throws Error.
    [[nodiscard]] const perfdata::Snapshot& sample();

    /// A copy of each of the process's further regions, such as a native library's inside a JVM.
    [[nodiscard]] std::vector<perfdata::Snapshot> further_regions();

    /// Calls `use` with each sample of the schedule, skipping those for which it is too late. Returns early,
    /// saying why, as soon as the target ends after its first sample. Throws OutputClosed as soon as nobody
    /// reads standard output, and whatever sample() or `use` throws.
    void play(const Schedule& schedule, const std::function<void(const perfdata::Snapshot&)>& use);

private:
    std::string name_;
    perfdata::Reader reader_;
    RegionWarnings warnings_;
};

/// Whether the error says that a target has ended, or has nothing to read any more.
[[nodiscard]] bool is_end_of_target(const perfdata::Error& error);

}  // namespace pdstat
