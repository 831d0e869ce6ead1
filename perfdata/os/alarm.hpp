#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <ctime>

namespace perfdata::os {

/// Lets one thread sleep until a deadline, or until another rings. A sleep is one system call, where a
/// condition variable makes two.
class Alarm {
public:
    /// Ends the present sleep, or else the next.
    void ring() noexcept {
        has_rung_ = 1;
        ::syscall(SYS_futex, &has_rung_, FUTEX_WAKE_PRIVATE, 1);
    }

    /// May also return early for no reason.
    void sleep_until(std::chrono::steady_clock::time_point deadline) noexcept {
        const auto seconds = std::chrono::floor<std::chrono::seconds>(deadline);
        const timespec until{seconds.time_since_epoch().count(), (deadline - seconds).count()};
        ::syscall(SYS_futex, &has_rung_, FUTEX_WAIT_BITSET_PRIVATE, 0, &until, nullptr,
                  FUTEX_BITSET_MATCH_ANY);
        has_rung_ = 0;
    }

private:
    std::atomic<int> has_rung_{0};
};

}  // namespace perfdata::os
