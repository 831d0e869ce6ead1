#include "perfdata/proc/threads.hpp"

#include <fcntl.h>
#include <fmt/compile.h>
#include <sched.h>
#include <sys/stat.h>

#include <cstdint>

#include "perfdata/os/cpu_clock.hpp"
#include "perfdata/os/text.hpp"
#include "perfdata/proc/process.hpp"

namespace perfdata::proc {

std::optional<pid_t> ThreadIds::next() noexcept {
    const char* name = names_.next();
    return name != nullptr ? os::parse_integer<pid_t>(name) : std::nullopt;
}

std::size_t count_threads(int directory, const char* path) noexcept {
    // A directory has two links, and one more for each directory in it.
    struct stat tasks{};
    return ::fstatat(directory, path, &tasks, AT_EMPTY_PATH) == 0 && tasks.st_nlink > 2 ? tasks.st_nlink - 2
                                                                                        : 0;
}

os::Descriptor open_thread_file(int tasks, pid_t thread, std::string_view file) noexcept {
    std::array<char, 48> path{};
    fmt::format_to_n(path.data(), path.size() - 1, FMT_COMPILE("{}/{}"), thread, file);
    return os::open_at(tasks, path.data(), O_RDONLY);
}

std::optional<std::string_view> thread_name(int tasks, pid_t thread, ThreadNameBuffer& buffer) noexcept {
    auto name = os::read_start(open_thread_file(tasks, thread, "comm").get(), buffer);
    if (name && name->ends_with('\n')) {
        name->remove_suffix(1);
    }
    return name;
}

std::optional<ThreadTimes> thread_times(int tasks, pid_t thread) noexcept {
    std::array<char, 96> buffer{};
    auto line = os::read_start(open_thread_file(tasks, thread, "schedstat").get(), buffer);
    if (!line) {
        return std::nullopt;
    }
    const auto take_time = [&line] {
        return std::chrono::nanoseconds{
            os::parse_integer<std::int64_t>(os::take_until(*line, ' ')).value_or(0)};
    };
    return ThreadTimes{.ran = take_time(), .waited = take_time()};
}

std::optional<std::chrono::nanoseconds> thread_cpu_time(int tasks, pid_t thread) noexcept {
    if (const auto times = thread_times(tasks, thread); times && times->ran.count() > 0) {
        return times->ran;
    }
    std::array<char, 1024> buffer{};
    // A kernel without scheduler statistics has no such file, or zeros in it.
    const auto line = os::read_start(open_thread_file(tasks, thread, "stat").get(), buffer);
    const auto stat = line ? parse_stat(*line) : std::nullopt;
    return stat ? std::optional{stat->cpu_time} : std::nullopt;
}

std::optional<std::chrono::nanoseconds> process_cpu_time(pid_t process) noexcept {
    return os::read_cpu_clock(os::cpu_clock_of_process(process));
}

std::optional<CpuSet> allowed_cpus(pid_t process) noexcept {
    CpuSet cpus;
    return ::sched_getaffinity(process, sizeof cpus.mask, cpus.mask.data()) == 0 ? std::optional{cpus}
                                                                                 : std::nullopt;
}

}  // namespace perfdata::proc
