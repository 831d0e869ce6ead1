// All that a source knows at one moment.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "jstat_like/sample/sample.hpp"

namespace pdstat {

enum class SkipReason : std::uint8_t {
    permission,
    damaged,
    too_large,
    vanished,     ///< It lives on without its counters.
    unsupported,  ///< Its runtime is known, but not this version, processor or collector.
    unreadable,
    hanging,  ///< Reading it blocks.
};

/// A process that has figures, or may have, and could not be read.
struct Skipped {
    std::string host{};
    pid_t pid = 0;
    SkipReason reason = SkipReason::unreadable;
    /// One line that names the cause, but not the process.
    std::string message{};
    /// False if jps would not list the process even if it could be read.
    bool has_region = true;
};

/// A key that will not be seen again.
struct Ended {
    ProcessKey key{};
    /// Whether its cgroup has counted an OOM kill since its last sample. Unknown once the cgroup has gone.
    std::optional<bool> oom_killed{};
    /// The pauses that were seen after its last sample.
    std::vector<Pause> pauses{};
};

struct Frame {
    WallTime time{};
    std::vector<Sample> samples{};   ///< By host, then by pid.
    std::vector<Skipped> skipped{};  ///< Likewise.
    std::vector<Ended> ended{};      ///< Each is given once.
};

}  // namespace pdstat
