#include "jstat_like/runtimes/dotnet/runtime_threads.hpp"

#include <fcntl.h>

#include "perfdata/proc/process.hpp"
#include "perfdata/proc/threads.hpp"

namespace pdstat::dotnet {
namespace {

constexpr std::string_view server_thread = ".NET Server GC";
/// .NET 6 names none of its first five threads, and a tracing library may start two more before them.
constexpr std::size_t first_named_within = 8;

/// Whether one of the `most` oldest threads has a name that is wanted. It stops at that one.
bool find_thread(pid_t pid, std::size_t most, const auto& is_wanted) {
    const auto tasks =
        perfdata::os::open_at(AT_FDCWD, perfdata::proc::Path{pid, "task"}.c_str(), O_RDONLY | O_DIRECTORY);
    perfdata::proc::ThreadIds threads{tasks.get()};
    perfdata::proc::ThreadNameBuffer buffer{};
    for (auto thread = threads.next(); thread && most > 0; thread = threads.next(), --most) {
        if (is_wanted(perfdata::proc::thread_name(tasks.get(), *thread, buffer).value_or(""))) {
            return true;
        }
    }
    return false;
}

}  // namespace

bool has_runtime_thread(pid_t pid) {
    return find_thread(pid, first_named_within,
                       [](std::string_view name) { return name.starts_with(".NET "); });
}

StartupThreads read_startup_threads(pid_t pid) {
    StartupThreads found;
    found.has_finalizer = find_thread(pid, SIZE_MAX, [&](std::string_view name) {
        found.server_heaps += name == server_thread ? 1U : 0U;
        return name == ".NET Finalizer";
    });
    return found;
}

std::optional<ThreadRole> role_of_thread(std::string_view name) {
    if (name == server_thread) {
        return ThreadRole{ThreadGroup::parallel_workers};
    }
    if (name == ".NET BGC") {
        return ThreadRole{ThreadGroup::conc_mark};
    }
    return name == ".NET Tiered Com" ? std::optional{ThreadRole{ThreadGroup::jit_compiler}} : std::nullopt;
}

}  // namespace pdstat::dotnet
