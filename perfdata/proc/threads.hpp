// A process's threads, through its open `/proc/PID/task` directory. Nothing here allocates or throws.
#pragma once

#include <sched.h>
#include <sys/types.h>

#include <array>
#include <chrono>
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

    /// The inode number of the thread that next() gave last. A later thread of the same id has another.
    [[nodiscard]] ino64_t inode() const noexcept { return names_.inode(); }

private:
    os::DirectoryNames names_;
};

/// The number of threads in the task directory at `path`, which is as for `openat`, or empty for `directory`
/// itself. Zero if the process has gone.
[[nodiscard]] std::size_t count_threads(int directory, const char* path) noexcept;

/// Opens one of a thread's files for reading. Empty if the thread has gone.
[[nodiscard]] os::Descriptor open_thread_file(int tasks, pid_t thread, std::string_view file) noexcept;

/// The kernel keeps 15 bytes of a thread's name.
using ThreadNameBuffer = std::array<char, 16>;

/// A thread's name, held in `buffer`. Nothing if the thread has gone.
[[nodiscard]] std::optional<std::string_view> thread_name(int tasks, pid_t thread,
                                                          ThreadNameBuffer& buffer) noexcept;

/// For how long a thread has run, and has been ready to run without a CPU.
struct ThreadTimes {
    std::chrono::nanoseconds ran{}, waited{};
};

/// Nothing if the thread has gone. A kernel without scheduler statistics gives nothing, or zeros.
[[nodiscard]] std::optional<ThreadTimes> thread_times(int tasks, pid_t thread) noexcept;

/// The CPU time that a thread has used. Nothing if the thread has gone.
[[nodiscard]] std::optional<std::chrono::nanoseconds> thread_cpu_time(int tasks, pid_t thread) noexcept;

/// The CPU time of all of a process's threads, past and present. Nothing if the process has gone.
[[nodiscard]] std::optional<std::chrono::nanoseconds> process_cpu_time(pid_t process) noexcept;

/// Some of the machine's CPUs.
struct CpuSet {
    std::array<cpu_set_t, 8> mask{};  // the kernel supports up to 8192

    [[nodiscard]] int count() const noexcept { return CPU_COUNT_S(sizeof mask, mask.data()); }
    [[nodiscard]] bool contains(std::size_t cpu) const noexcept {
        return CPU_ISSET_S(cpu, sizeof mask, mask.data());
    }
};

/// On which CPUs a process's main thread may run. Nothing if the process has gone.
[[nodiscard]] std::optional<CpuSet> allowed_cpus(pid_t process) noexcept;

}  // namespace perfdata::proc
