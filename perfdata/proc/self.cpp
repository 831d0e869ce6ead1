#include "perfdata/proc/self.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "perfdata/proc/threads.hpp"

namespace perfdata::proc {
namespace {

constexpr const char* own_tasks = "/proc/self/task";

}  // namespace

std::string own_command_line() {
    std::array<char, 1032> buffer{};
    std::string line{os::read_start(AT_FDCWD, "/proc/thread-self/cmdline", buffer).value_or("")};
    line.erase(line.find_last_not_of('\0') + 1);
    return line;
}

bool own_main_thread_has_exited() noexcept {
    // The link is the main thread's, and leads nowhere once that thread has let go of the address space.
    char letter = 0;
    return ::readlink(own_executable, &letter, 1) < 0 && errno == ENOENT && own_thread_count() > 0;
}

std::size_t own_thread_count() noexcept { return count_threads(AT_FDCWD, own_tasks); }

os::Descriptor open_own_tasks() noexcept { return os::open_at(AT_FDCWD, own_tasks, O_RDONLY | O_DIRECTORY); }

}  // namespace perfdata::proc
