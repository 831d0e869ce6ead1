// CPU clocks. Nothing here allocates, and only reading one calls the kernel.
#pragma once

#include <pthread.h>
#include <sys/types.h>

#include <cerrno>
#include <chrono>
#include <ctime>
#include <optional>

namespace perfdata::os {

/// The CPU clock of the calling thread, in a form that other threads can read.
[[nodiscard]] inline clockid_t own_cpu_clock() noexcept {
    clockid_t clock = 0;
    ::pthread_getcpuclockid(::pthread_self(), &clock);
    return clock;
}

/// The CPU clock of any process: what `clock_getcpuclockid` gives, without its system call.
[[nodiscard]] constexpr clockid_t cpu_clock_of_process(pid_t process) noexcept {
    // The kernel's encoding: the complement of the id, then three bits, which here say "scheduler time".
    return static_cast<clockid_t>(~static_cast<unsigned>(process) << 3U | 2U);
}

/// The CPU clock of any thread of this process.
[[nodiscard]] constexpr clockid_t cpu_clock_of(pid_t thread) noexcept {
    constexpr clockid_t one_thread = 4;
    return cpu_clock_of_process(thread) | one_thread;
}

/// Nothing if its owner has gone, or the kernel will not say. Leaves `errno` alone.
[[nodiscard]] inline std::optional<std::chrono::nanoseconds> read_cpu_clock(clockid_t clock) noexcept {
    const int saved = errno;
    timespec time{};
    if (::clock_gettime(clock, &time) != 0) {
        errno = saved;
        return std::nullopt;
    }
    return std::chrono::seconds{time.tv_sec} + std::chrono::nanoseconds{time.tv_nsec};
}

/// The calling thread's CPU time. The kernel finds it sooner than through own_cpu_clock().
[[nodiscard]] inline std::optional<std::chrono::nanoseconds> own_cpu_time() noexcept {
    return read_cpu_clock(CLOCK_THREAD_CPUTIME_ID);
}

}  // namespace perfdata::os
