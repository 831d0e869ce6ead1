#pragma once

#include <sys/types.h>
#include <perfdata/gc.hpp>

#include <chrono>
#include <string>
#include <vector>

#include "collectors/node/v8.hpp"
#include "collectors/node/worker_roll.hpp"

namespace perfdata::node {

/// What register.cjs knows of the process.
struct Program {
    std::string version;
    std::string script;  // empty for code from the command line or the terminal
    std::string command;
    std::string options;
};

/// The region and the collectors, which all isolates of a process share.
class ProcessObserver {
public:
    /// Does not wait for the file. Call it before the program has started any thread of its own.
    ProcessObserver(const Functions& functions, const Program& program);

    /// Runs a tick if the region has no thread.
    void publish_by_hand() const noexcept;

private:
    std::vector<pid_t> helper_threads_;
    std::chrono::milliseconds period_;
    Region region_{{.period = period_, .open_in_background = true}};

public:
    const Functions v8;
    WorkerRoll workers;
    const GcMonitor monitor{region_};
    /// V8's pool of threads, which compiles code as well as collecting garbage.
    const CpuGroup helpers = monitor.cpu_group("v8_helpers");
    const Collector young =
        monitor.collector(CollectorKind::young, "Scavenge", {.concurrent_workers = helpers});
    const Collector full =
        monitor.collector(CollectorKind::full, "Mark-Compact", {.concurrent_workers = helpers});
};

}  // namespace perfdata::node
