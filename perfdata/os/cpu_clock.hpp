// Threads' CPU clocks. Nothing here allocates, and only reading one calls the kernel.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>

namespace perfdata::os {

/// The CPU clock of the calling thread, in a form that other threads can read.
[[nodiscard]] clockid_t own_cpu_clock() noexcept;

/// The CPU clock of any thread of this process.
[[nodiscard]] clockid_t cpu_clock_of(pid_t thread) noexcept;

/// Nothing if the thread has gone, or the kernel will not say. Leaves `errno` alone.
[[nodiscard]] std::optional<std::chrono::nanoseconds> read_cpu_clock(clockid_t clock) noexcept;

}  // namespace perfdata::os
