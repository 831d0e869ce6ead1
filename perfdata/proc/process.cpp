#include "perfdata/proc/process.hpp"

#include <fcntl.h>
#include <fmt/compile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <ctime>

#include "perfdata/os/file.hpp"
#include "perfdata/os/text.hpp"
#include "perfdata/proc/threads.hpp"

namespace perfdata::proc {
namespace {

/// Field numbers, as in proc_pid_stat(5).
enum StatField : std::size_t {
    state = 3,
    flags = 9,
    user_time = 14,
    system_time = 15,
    threads = 20,
    started = 22,
    resident_pages = 24,
    code_start = 26,
    stack_start = 28,
};
constexpr std::uint64_t exiting_flag = 4;  // the kernel's PF_EXITING

std::chrono::nanoseconds from_clock_ticks(std::uint64_t ticks) noexcept {
    return std::chrono::nanoseconds{std::chrono::seconds{1}} / ::sysconf(_SC_CLK_TCK) *
           static_cast<std::int64_t>(ticks);
}

/// What follows `label` on its line of `/proc/PID/status`. Empty if there is no such line.
std::string read_status_line(pid_t pid, std::string_view label) {
    const std::string status = read_whole(Path{pid, "status"}.c_str());
    const std::size_t at = status.find(label);
    if (at == std::string::npos) {
        return {};
    }
    std::string_view rest = std::string_view{status}.substr(at + label.size());
    return std::string{os::take_until(rest, '\n')};
}

}  // namespace

Path::Path(pid_t pid, std::string_view file) noexcept {
    fmt::format_to(text_.data(), FMT_COMPILE("/proc/{}/{}"), pid, file.substr(0, 48));
}

std::string read_whole(const char* path) {
    constexpr std::size_t first_read = 4096;
    const os::Descriptor file = os::open_at(AT_FDCWD, path, O_RDONLY);
    std::string text;
    std::size_t filled = 0;
    for (ssize_t length = 1; file && length > 0;
         filled += static_cast<std::size_t>(std::max(length, ssize_t{0}))) {
        text.resize(std::max(first_read, 2 * filled));
        length = ::read(file.get(), &text[filled], text.size() - filled);
    }
    text.resize(filled);
    text.shrink_to_fit();  // a caller may keep it for each of many processes
    return text;
}

std::optional<Stat> parse_stat(std::string_view text) noexcept {
    // The second field is a name in brackets, which may itself hold spaces and brackets.
    const std::size_t name_end = text.rfind(") ");
    if (name_end == std::string_view::npos) {
        return std::nullopt;
    }
    text.remove_prefix(name_end + 2);
    std::array<std::string_view, stack_start + 1> fields;
    for (std::string_view& field : std::span{fields}.subspan(state)) {
        field = os::take_until(text, ' ');
    }
    if (fields.back().empty()) {
        return std::nullopt;
    }
    const auto number = [&](StatField field) {
        return os::parse_integer<std::uint64_t>(fields[field]).value_or(0);
    };
    return Stat{
        .exiting = (number(flags) & exiting_flag) != 0 || fields[state] == "Z",
        .stopped = fields[state] == "T" || fields[state] == "t",
        .cpu_time = from_clock_ticks(number(user_time) + number(system_time)),
        .start_time = from_clock_ticks(number(started)),
        .thread_count = static_cast<std::int64_t>(number(threads)),
        .resident_bytes = static_cast<std::int64_t>(number(resident_pages)) * ::getpagesize(),
        .image = number(stack_start) == 0 ? 0 : std::rotl(number(code_start), 32) ^ number(stack_start)};
}

std::optional<Stat> read_stat(pid_t pid) noexcept { return read_stat(open_stat(pid)); }

os::Descriptor open_stat(pid_t pid) noexcept {
    std::array<char, 32> file{};
    fmt::format_to(file.data(), FMT_COMPILE("task/{}/stat"), pid);
    return os::open_at(AT_FDCWD, Path{pid, file.data()}.c_str(), O_RDONLY);
}

std::optional<Stat> read_stat(const os::Descriptor& file) noexcept {
    std::array<char, 1024> buffer{};
    const auto text = os::read_start(file.get(), buffer);
    return text ? parse_stat(*text) : std::nullopt;
}

std::chrono::nanoseconds time_since_boot() noexcept {
    timespec now{};
    ::clock_gettime(CLOCK_BOOTTIME, &now);
    return std::chrono::seconds{now.tv_sec} + std::chrono::nanoseconds{now.tv_nsec};
}

std::chrono::nanoseconds since_1970(std::chrono::nanoseconds since_boot) noexcept {
    // In this order, a delay between the two readings can only make the result earlier.
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return now - (time_since_boot() - since_boot);
}

// Unlike `kill(id, 0)`, this needs no permission.
bool exists(pid_t id) noexcept { return id > 0 && ::getsid(id) >= 0; }

pid_t process_of(pid_t id) {
    // Only a process has a clock under its id, and asking for that is far cheaper than reading `status`.
    if (clockid_t clock = 0; ::clock_getcpuclockid(id, &clock) == 0) {
        return id;
    }
    return os::parse_integer<pid_t>(read_status_line(id, "\nTgid:\t")).value_or(id);
}

std::optional<uid_t> read_user(pid_t pid) noexcept {
    struct stat directory{};
    return ::stat(Path{pid, ""}.c_str(), &directory) == 0 ? std::optional{directory.st_uid} : std::nullopt;
}

std::optional<pid_t> read_inner_pid(pid_t pid) {
    const std::string pids = read_status_line(pid, "\nNSpid:\t");
    const std::size_t last_tab = pids.rfind('\t');
    return last_tab == std::string_view::npos ? std::nullopt
                                              : os::parse_integer<pid_t>(pids.substr(last_tab + 1));
}

std::optional<pid_t> live_thread(pid_t pid) noexcept {
    const os::Descriptor tasks = os::open_at(AT_FDCWD, Path{pid, "task"}.c_str(), O_RDONLY | O_DIRECTORY);
    ThreadIds ids{tasks.get()};
    while (const auto thread = ids.next()) {
        if (const auto stat = read_stat(*thread); stat && !stat->exiting) {
            return thread;
        }
    }
    return std::nullopt;
}

std::optional<std::chrono::nanoseconds> second_thread_start(pid_t pid) noexcept {
    const os::Descriptor tasks = os::open_at(AT_FDCWD, Path{pid, "task"}.c_str(), O_RDONLY | O_DIRECTORY);
    ThreadIds ids{tasks.get()};
    while (const auto thread = ids.next()) {
        if (const auto stat = *thread == pid ? std::nullopt : read_stat(*thread)) {
            return stat->start_time;
        }
    }
    return std::nullopt;
}

bool has_threads(pid_t pid) noexcept { return count_threads(AT_FDCWD, Path{pid, "task"}.c_str()) > 1; }

std::vector<std::string> read_command_line(pid_t pid) {
    std::string text = read_whole(Path{pid, "cmdline"}.c_str());
    if (text.empty()) {
        text = read_whole(Path{live_thread(pid).value_or(pid), "cmdline"}.c_str());
    }
    std::vector<std::string> words;
    for (std::string_view rest = text; !rest.empty();) {
        words.emplace_back(os::take_until(rest, '\0'));
    }
    return words;
}

std::vector<pid_t> list_processes() {
    const os::Descriptor directory = os::open_at(AT_FDCWD, "/proc", O_RDONLY | O_DIRECTORY);
    os::DirectoryNames names{directory.get()};
    std::vector<pid_t> pids;
    while (const char* name = names.next()) {
        if (const auto pid = os::parse_integer<pid_t>(name)) {
            pids.push_back(*pid);
        }
    }
    std::ranges::sort(pids);
    return pids;
}

std::string user_name(uid_t user) {
    // getpwuid() would load modules, which a static program cannot.
    const std::string accounts = read_whole("/etc/passwd");
    for (std::string_view rest = accounts; !rest.empty();) {
        std::string_view line = os::take_until(rest, '\n');
        const std::string_view name = os::take_until(line, ':');
        std::ignore = os::take_until(line, ':');  // the password
        if (os::parse_integer<uid_t>(os::take_until(line, ':')) == user) {
            return std::string{name};
        }
    }
    return std::to_string(user);
}

}  // namespace perfdata::proc
