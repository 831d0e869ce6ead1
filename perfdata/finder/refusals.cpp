#include "perfdata/finder/refusals.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "perfdata/finder/temp_files.hpp"
#include "perfdata/proc/process.hpp"

namespace perfdata::finder {

Error no_such_process() {
    return {Errc::no_such_process, "no such process; `pdstat ps` lists those that can be read"};
}

Error unseen_process(pid_t pid) {
    if (!proc::exists(pid)) {
        return no_such_process();
    }
    if (::access("/proc/self/stat", F_OK) != 0) {
        return {Errc::system, "/proc is not mounted, or is that of another pid namespace; mount it anew"};
    }
    // A user's own process is hidden too if it has capabilities, or has changed its user.
    if (const auto file = TempFiles{}.readable_path(pid)) {
        return {
            Errc::permission_denied,
            fmt::format("permission denied: /proc is mounted with hidepid and hides it; give file:{}, or run "
                        "as root with CAP_SYS_PTRACE",
                        *file)};
    }
    return {Errc::permission_denied,
            "permission denied: /proc is mounted with hidepid and hides it; run as its user, or as root with "
            "CAP_SYS_PTRACE"};
}

Error closed_to_us(pid_t pid) {
    const uid_t user = proc::read_user(pid).value_or(0);
    const std::string name = proc::user_name(user);
    return {
        Errc::permission_denied,
        fmt::format("permission denied: it belongs to {} and has no region file that we may read; run {}as "
                    "root with CAP_SYS_PTRACE",
                    name, user == ::geteuid() || user == 0 ? "" : "as " + name + ", or ")};
}

Error no_counters() {
    return {Errc::no_region,
            "not a JVM, and it publishes no counters; `pdstat ps` lists the processes that can be read"};
}

}  // namespace perfdata::finder
