#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <functional>

#include "jstat_like/common/grid.hpp"
#include "jstat_like/common/schedule.hpp"
#include "perfdata/os/file.hpp"

namespace pdstat {

/// A descriptor that becomes readable when the process ends. Empty before Linux 5.3, where the next sample
/// finds that out.
[[nodiscard]] perfdata::os::Descriptor watch_for_end(pid_t pid);

/// From now on SIGINT and SIGTERM make the descriptor readable, and do nothing else.
[[nodiscard]] perfdata::os::Descriptor catch_ending_signals();

/// Sleeps between the samples of a schedule. Make it just after the first.
class Pacer {
public:
    using Clock = std::chrono::steady_clock;
    /// Does what is due between samples, and says when to call it again.
    using Chore = std::function<Clock::time_point()>;

    explicit Pacer(const Schedule& schedule);

    /// Sleeps until the next sample is due, or until `end_descriptor` is readable. False if the schedule has
    /// no more samples. Throws OutputClosed as soon as nobody reads standard output.
    [[nodiscard]] bool wait(int end_descriptor, const Chore& chore = {});

private:
    /// False if it was woken early.
    bool sleep_until(Clock::time_point time, int end_descriptor);

    Schedule schedule_;
    Grid grid_;
    perfdata::os::Descriptor signals_;
    std::int64_t samples_left_;
};

}  // namespace pdstat
