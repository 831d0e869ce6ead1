#pragma once

#include <chrono>

namespace perfdata::os {

/// A monotonic clock on which all processes of a machine agree. Nobody can set it, and it leaves out the
/// offset by which a time namespace shifts `CLOCK_MONOTONIC`.
class MachineClock {
public:
    /// Reads this process's offset from /proc.
    MachineClock() noexcept;

    [[nodiscard]] std::chrono::nanoseconds at(std::chrono::steady_clock::time_point moment) const noexcept {
        return moment.time_since_epoch() - offset_;
    }

private:
    std::chrono::nanoseconds offset_{};
};

}  // namespace perfdata::os
