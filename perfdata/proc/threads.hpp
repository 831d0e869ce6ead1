// A process's threads, through its open `/proc/PID/task` directory. Nothing here allocates or throws.
#pragma once

#include <sys/types.h>

#include <array>
#include <optional>
#include <string_view>

#include "perfdata/os/file.hpp"

namespace perfdata::proc {

/// The thread ids in a task directory, from its current position, oldest thread first.
class ThreadIds {
public:
    explicit ThreadIds(int tasks) noexcept : names_{tasks} {}

    /// Nothing at the end.
    [[nodiscard]] std::optional<pid_t> next() noexcept;

private:
    os::DirectoryNames names_;
};

/// Opens one of a thread's files for reading. Empty if the thread has gone.
[[nodiscard]] os::Descriptor open_thread_file(int tasks, pid_t thread, std::string_view file) noexcept;

/// The kernel keeps 15 bytes of a thread's name.
using ThreadNameBuffer = std::array<char, 16>;

/// A thread's name, held in `buffer`. Nothing if the thread has gone.
[[nodiscard]] std::optional<std::string_view> thread_name(int tasks, pid_t thread,
                                                          ThreadNameBuffer& buffer) noexcept;

}  // namespace perfdata::proc
