#include "perfdata/os/cpu_clock.hpp"

#include <pthread.h>

#include <cerrno>
#include <ctime>

namespace perfdata::os {

using std::chrono::nanoseconds;

clockid_t own_cpu_clock() noexcept {
    clockid_t clock = 0;
    ::pthread_getcpuclockid(::pthread_self(), &clock);
    return clock;
}

clockid_t cpu_clock_of(pid_t thread) noexcept {
    // The kernel's encoding: the complement of the id, then the bits for "one thread" and "scheduler time".
    return static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3U | 6U);
}

std::optional<nanoseconds> read_cpu_clock(clockid_t clock) noexcept {
    const int saved = errno;
    timespec time{};
    if (::clock_gettime(clock, &time) != 0) {
        errno = saved;
        return std::nullopt;
    }
    return std::chrono::seconds{time.tv_sec} + nanoseconds{time.tv_nsec};
}

}  // namespace perfdata::os
