// The threads that the library starts, and how they keep apart from the host's descriptors and lifetime.
#pragma once

#include <sys/types.h>

#include <functional>

namespace perfdata::detail {

/// Names the calling thread `perfdata/N`, where N is the end of its id. No program's file name has a slash,
/// and a thread that inherits the name has another id, so any copy of the library can tell it from the
/// host's.
void name_own_thread() noexcept;

/// Whether the calling thread has been given that name.
[[nodiscard]] bool is_own_thread() noexcept;

/// Gives the calling thread a descriptor table of its own, with copies of the descriptors up to `last_kept`.
/// The host may close all descriptors at any time, and open others under the same numbers. If a sandbox
/// refuses, the thread goes on sharing the host's table.
void leave_hosts_descriptors(int last_kept = -1) noexcept;

/// Runs `work` on a short-lived thread that has left the host's descriptors, and passes on what it throws.
void run_apart(const std::function<void()>& work, int last_kept = -1);

/// Waits until the kernel no longer counts a thread that has been joined, which takes a moment longer.
void await_removal(pid_t thread) noexcept;

/// If the caller is the main thread, has it report its own exit, which spares host_has_ended() a look at
/// /proc.
void watch_main_thread() noexcept;

/// Whether the main thread has called `pthread_exit`, and no thread but ours is left. Without /proc the other
/// threads cannot be counted, and the main thread's exit decides.
[[nodiscard]] bool host_has_ended() noexcept;

}  // namespace perfdata::detail
