#include "perfdata/proc/threads.hpp"

#include <fcntl.h>
#include <fmt/compile.h>

#include "perfdata/os/text.hpp"

namespace perfdata::proc {

std::optional<pid_t> ThreadIds::next() noexcept {
    const char* name = names_.next();
    return name != nullptr ? os::parse_integer<pid_t>(name) : std::nullopt;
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

}  // namespace perfdata::proc
