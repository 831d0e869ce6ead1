// Every process that publishes counters, as they come and go.
#pragma once

#include <sys/types.h>
#include <perfdata/error.hpp>
#include <perfdata/snapshot.hpp>

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "perfdata/proc/process.hpp"
#include "perfdata/reader/sampler.hpp"

namespace perfdata::finder {

/// A process as the latest refresh saw it. The references are valid until the next.
struct Process {
    pid_t pid;
    uid_t user;
    const proc::Stat& stat;  ///< Read just after the snapshot.
    const Snapshot& snapshot;
    std::chrono::steady_clock::time_point sampled_at;
    const std::vector<std::string>& command_line;  ///< Empty unless WatchOptions asks for it.
};

/// A process that has a region, or hangs, and could not be read.
struct Skipped {
    pid_t pid;
    Error error;
};

/// Both lists are sorted by pid.
struct Listing {
    std::vector<Process> processes;
    std::vector<Skipped> skipped;
};

struct WatchOptions {
    reader::Limits limits{.patience = std::chrono::milliseconds{500}, .start_up = {}};
    bool command_lines = false;
    /// A process that blocks us for longer is skipped, at no further cost, until that call returns.
    std::chrono::milliseconds hang_limit{1000};
};

/// Remembers where each region is and how it is indexed, but holds no descriptor between refreshes.
/// For one thread at a time. The reading is done on threads of its own, which block all signals.
class Watcher {
public:
    explicit Watcher(const WatchOptions& options = {});
    Watcher(const Watcher&) = delete;
    Watcher& operator=(const Watcher&) = delete;
    ~Watcher();

    /// Finds the processes that have begun to publish, drops those that have ended, and samples them all.
    const Listing& refresh();

private:
    struct Member;
    struct Round;

    [[nodiscard]] std::shared_ptr<Round> plan_round();

    WatchOptions options_;
    std::vector<std::unique_ptr<Member>> members_;
    std::map<pid_t, std::shared_ptr<const std::atomic_flag>> hanging_;  // each is set when its call returns
    Listing listing_;
};

}  // namespace perfdata::finder
