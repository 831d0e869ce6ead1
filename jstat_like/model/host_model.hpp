#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "jstat_like/model/metrics.hpp"
#include "jstat_like/model/process_model.hpp"
#include "perfdata/finder/watcher.hpp"
#include "perfdata/proc/cgroup.hpp"

namespace pdstat {

/// A process as the latest refresh saw it. The references are valid until the next.
struct HostProcess {
    const perfdata::finder::Process& process;
    const Metrics& metrics;
    const std::string& user;
    /// Stays the same for as long as the metrics continue those of the refresh before. No two processes,
    /// nor two programs that one process runs, share a value.
    std::uint64_t serial;
};

struct HostMetrics {
    std::vector<HostProcess> processes;              ///< Sorted by pid.
    std::vector<perfdata::finder::Skipped> skipped;  ///< Sorted by pid.
    std::vector<std::uint64_t> ended;  ///< The serials that will not be seen again, each given once.
};

/// The metrics of every process that publishes counters, as they come and go. Holds no descriptor.
class HostModel {
public:
    explicit HostModel(const perfdata::finder::WatchOptions& options = {}) : watcher_{options} {}

    /// Samples them all. The result is valid until the next call.
    const HostMetrics& refresh();

private:
    struct Member {
        perfdata::proc::Stat first_seen;
        std::uint64_t serial;
        ProcessModel model;

        /// Whether this is still the same process, running the same program.
        [[nodiscard]] bool continues(const perfdata::proc::Stat& now) const;
    };

    void update(const std::vector<ProcessModel*>& models, const perfdata::finder::Listing& listing) const;
    void drop_ended(const perfdata::finder::Listing& listing);
    [[nodiscard]] const std::string& user_name(uid_t user);

    perfdata::finder::Watcher watcher_;
    perfdata::proc::CpuQuotas quotas_;  // copied for each refresh, so it has read nothing
    std::map<pid_t, Member> members_;
    std::map<uid_t, std::string> user_names_;
    std::uint64_t next_serial_ = 0;
    HostMetrics host_;
};

}  // namespace pdstat
