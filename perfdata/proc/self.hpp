// What /proc says about the calling process. Without /proc, each function finds nothing.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "perfdata/os/file.hpp"
#include "perfdata/proc/threads.hpp"

namespace perfdata::proc {

/// A link to the running program.
inline constexpr const char* own_executable = "/proc/self/exe";

/// The first kilobyte of the command line, with NULs between its words.
[[nodiscard]] std::string own_command_line();

/// Opens no descriptor.
[[nodiscard]] bool own_main_thread_has_exited() noexcept;

/// Counts a main thread that has exited. Opens no descriptor.
[[nodiscard]] std::size_t own_thread_count() noexcept;

[[nodiscard]] os::Descriptor open_own_tasks() noexcept;

/// Calls `visit` with the id of each thread whose name starts with `prefix`. Does not allocate.
template <typename Visit>
void for_own_threads_named(std::string_view prefix, const Visit& visit) {
    const os::Descriptor tasks = open_own_tasks();
    ThreadIds threads{tasks.get()};
    while (const auto thread = threads.next()) {
        ThreadNameBuffer buffer;
        if (thread_name(tasks.get(), *thread, buffer).value_or("").starts_with(prefix)) {
            visit(*thread);
        }
    }
}

}  // namespace perfdata::proc
