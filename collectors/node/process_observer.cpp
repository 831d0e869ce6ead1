#include "collectors/node/process_observer.hpp"

#include <unistd.h>

#include <filesystem>

#include "collectors/period_setting.hpp"

namespace perfdata::node {
namespace {

/// Node.js starts V8's helpers before it runs any code, and up to version 22 gives them no name. The few
/// other threads that it has by then are all but idle.
std::vector<pid_t> threads_besides_main() {
    std::vector<pid_t> threads;
    std::error_code without_proc;
    for (const auto& task : std::filesystem::directory_iterator{"/proc/self/task", without_proc}) {
        if (const pid_t thread = std::stoi(task.path().filename()); thread != ::getpid()) {
            threads.push_back(thread);
        }
    }
    return threads;
}

}  // namespace

ProcessObserver::ProcessObserver(const Functions& functions, const Program& program)
    : helper_threads_{threads_besides_main()}, period_{detail::period_from_environment()}, v8{functions} {
    publish_identity(region_, {.runtime = "Node.js",
                               .version = program.version,
                               .command = program.command,
                               .options = program.options});
    if (!program.script.empty()) {
        region_.constant("sun.rt.script", program.script);
    }
    monitor.set_name("V8");
    // V8 tells us of pauses alone. It also marks and sweeps between them.
    monitor.declare(Caveat::cpu_time_is_lower_bound);
    // Only an isolate's own thread may ask for its sizes.
    monitor.declare(Caveat::use_is_of_last_collection);
    for (const pid_t thread : helper_threads_) {
        helpers.adopt(thread);
    }
}

void ProcessObserver::publish_by_hand() const noexcept {
    if (period_.count() == 0) {
        region_.publish();
    }
}

}  // namespace perfdata::node
