#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <span>

#include "jstat_like/sample/figure.hpp"

namespace pdstat {

/// Sums the time for which one process's threads were ready to run but had no CPU.
///
/// The kernel tells it only thread by thread, at some microseconds each. So after the first time, the threads
/// that ran lately are read at each update, and the others a few at a time, in rotation. A thread's wait
/// grows only when it gets to run, so nothing was missed if those that were read account for the process's
/// CPU time.
class WaitMeter {
public:
    /// `tasks` is the open `/proc/PID/task`, and `process_cpu` was read just before. Nothing if the kernel
    /// keeps no such statistics.
    [[nodiscard]] std::optional<Tally<Seconds>> update(int tasks, std::span<const pid_t> new_threads,
                                                       Seconds process_cpu, Seconds uptime);

private:
    struct Thread {
        std::chrono::nanoseconds ran{}, waited{};
        int idle_updates = 0;
        std::size_t read_in_update = 0;
    };
    using Threads = std::map<pid_t, Thread>;

    /// Gives the next thread.
    Threads::iterator read(int tasks, Threads::iterator thread);
    void read_in_rotation(int tasks, std::size_t count, Seconds enough);

    Threads threads_;
    pid_t rotation_at_ = 0;
    std::size_t updates_ = 0;
    Seconds process_cpu_{}, uptime_{};
    Seconds explained_{};  // of the CPU time since the update before
    bool has_statistics_ = false;
    Tally<Seconds> waited_;
};

}  // namespace pdstat
