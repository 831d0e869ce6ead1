#pragma once

#include <chrono>
#include <cstddef>

namespace pdstat {

/// Which parts of a sample a view needs. Each costs reads, so a source takes only these.
struct Wanted {
    /// The service name, the user, the container and the whole command line.
    bool names = true;
    /// CPU times, scheduling, stops and collections.
    bool cpu = false;
    /// The runtime's memory and the kernel's resources.
    bool memory = false;
    /// Single pauses.
    bool pauses = false;
    /// Whether a runtime's own histogram of pauses will do instead, which spares following them.
    bool pause_lengths_suffice = false;
    /// The application's own figures, a JVM's other activity, and descriptors.
    bool activity = false;
    bool raw_counters = false;
    /// Whether an OOM kill ended a process. `memory` implies it.
    bool watches_for_oom = false;

    /// A region with more bytes in use is skipped.
    std::size_t most_region_bytes = std::size_t{64} << 20;
    /// The memory that a listing may keep for all processes. Those that do not fit are skipped.
    std::size_t most_kept_bytes = std::size_t{1} << 30;
    /// How long a listing waits for a publisher to finish a tick.
    std::chrono::milliseconds patience{500};
    /// For how long limits, and the cgroup that a process is in, are taken not to have changed.
    std::chrono::seconds limits_last{0};
};

}  // namespace pdstat
