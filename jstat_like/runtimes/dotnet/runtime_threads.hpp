// What the names of the runtime's own threads tell.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <optional>
#include <string_view>

#include "jstat_like/runtimes/thread_groups.hpp"

namespace pdstat::dotnet {

/// Whether one of the oldest threads is named as the runtime names its own.
[[nodiscard]] bool has_runtime_thread(pid_t pid);

/// The runtime makes its collector, with a thread for each of Server GC's heaps, and then its finalizer
/// thread.
struct StartupThreads {
    bool has_finalizer = false;
    std::size_t server_heaps = 0;
};
[[nodiscard]] StartupThreads read_startup_threads(pid_t pid);

/// Nothing for a thread that runs the application's code, as the finalizer and the thread pool do.
[[nodiscard]] std::optional<ThreadRole> role_of_thread(std::string_view name);

}  // namespace pdstat::dotnet
