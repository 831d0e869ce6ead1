// What `/proc` says about a whole process. Each read gives nothing if the process has gone or is hidden.
#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "perfdata/os/file.hpp"

namespace perfdata::proc {

/// `/proc/PID/FILE`, for a file name of up to 48 bytes, without allocating.
class Path {
public:
    Path(pid_t pid, std::string_view file) noexcept;

    [[nodiscard]] const char* c_str() const noexcept { return text_.data(); }

private:
    std::array<char, 72> text_{};
};

/// All of a file whose size is not known. Empty if it cannot be read.
[[nodiscard]] std::string read_whole(const char* path);

/// A process, from the `stat` file of one of its threads. Times move in steps of 10 ms.
struct Stat {
    bool exiting = false;                   ///< The main thread is ending or has ended; others may live on.
    bool stopped = false;                   ///< By a signal or a debugger.
    std::chrono::nanoseconds cpu_time{};    ///< User and system, of this one thread.
    std::chrono::nanoseconds start_time{};  ///< Since boot. With the pid, it identifies the process.
    std::int64_t thread_count = 0;
    std::int64_t resident_bytes = 0;  ///< Zero once the main thread has ended.
    std::uint64_t image = 0;          ///< Changes with each `exec`. Zero if we may not trace the process.
};
[[nodiscard]] std::optional<Stat> parse_stat(std::string_view text) noexcept;

/// Reads the main thread's file, since the process's own costs a walk over all its threads.
[[nodiscard]] std::optional<Stat> read_stat(pid_t pid) noexcept;

/// Opens the file for repeated reads. It never describes a later process with the same pid.
[[nodiscard]] os::Descriptor open_stat(pid_t pid) noexcept;
[[nodiscard]] std::optional<Stat> read_stat(const os::Descriptor& file) noexcept;

/// The clock of Stat::start_time.
[[nodiscard]] std::chrono::nanoseconds time_since_boot() noexcept;

/// The time on the wall clock, as it is set now, of a moment since boot.
[[nodiscard]] std::chrono::nanoseconds since_1970(std::chrono::nanoseconds since_boot) noexcept;

/// Whether a process or a thread has this id, even one that `/proc` hides.
[[nodiscard]] bool exists(pid_t id) noexcept;

/// The process that a thread belongs to. Any other id comes back as it is.
[[nodiscard]] pid_t process_of(pid_t id);

/// The effective user.
[[nodiscard]] std::optional<uid_t> read_user(pid_t pid) noexcept;

/// The pid as the process itself sees it, if it is in a pid namespace below that of `/proc`.
[[nodiscard]] std::optional<pid_t> read_inner_pid(pid_t pid);

/// A thread that is not ending, the main one if possible. `/proc/THREAD` then shows the process's memory,
/// root and descriptors, which `/proc/PID` stops doing when the main thread ends.
[[nodiscard]] std::optional<pid_t> live_thread(pid_t pid) noexcept;

/// When the oldest thread other than the main one started, since boot. Nothing if there is none.
[[nodiscard]] std::optional<std::chrono::nanoseconds> second_thread_start(pid_t pid) noexcept;

/// Whether there is more than one thread. Cheaper than read_stat().
[[nodiscard]] bool has_threads(pid_t pid) noexcept;

/// The whole command line, word by word. May block for as long as the process's memory map is locked.
[[nodiscard]] std::vector<std::string> read_command_line(pid_t pid);

/// Every visible process, in rising order.
[[nodiscard]] std::vector<pid_t> list_processes();

/// The user's name in `/etc/passwd`, or else the number. Reads the file on each call.
[[nodiscard]] std::string user_name(uid_t user);

}  // namespace perfdata::proc
