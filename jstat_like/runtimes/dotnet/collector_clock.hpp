// The clock by which another process's collector times its pauses.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>

#include "jstat_like/runtimes/dotnet/gc_state.hpp"
#include "jstat_like/runtimes/runtime.hpp"

namespace pdstat::dotnet {

/// The collector uses the monotonic clock, which the process's time namespace may shift against ours.
class CollectorClock {
public:
    explicit CollectorClock(pid_t pid);

    /// The time of the look. Nothing unless the collector started within the process's life by this clock.
    [[nodiscard]] std::optional<Microseconds> at(const Look& look, const GcState& state) const;

private:
    std::chrono::nanoseconds ahead_of_ours_;
};

}  // namespace pdstat::dotnet
