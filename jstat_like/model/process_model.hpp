#pragma once

#include <sys/types.h>
#include <perfdata/snapshot.hpp>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "jstat_like/common/entry_watch.hpp"
#include "jstat_like/model/collector.hpp"
#include "jstat_like/model/counters.hpp"
#include "jstat_like/model/jvm_threads.hpp"
#include "jstat_like/model/metrics.hpp"
#include "jstat_like/model/pauses.hpp"
#include "jstat_like/model/ratios.hpp"
#include "perfdata/proc/cgroup.hpp"

namespace pdstat {

/// A process that is running.
struct LiveProcess {
    pid_t pid;
    std::chrono::nanoseconds start_time;  ///< Since boot.
};

/// Turns the successive snapshots of one process, or of one file, into metrics. Holds no descriptor.
class ProcessModel {
public:
    /// Without a process, only the published counters are used.
    explicit ProcessModel(std::optional<LiveProcess> process) : process_{process} {}

    /// Takes in a snapshot, and reads the kernel's side. The result is valid until the next call.
    const Metrics& update(const perfdata::Snapshot& snapshot,
                          std::chrono::steady_clock::time_point sampled_at,
                          perfdata::proc::CpuQuotas& quotas);

    /// What the latest update() gave.
    [[nodiscard]] const Metrics& metrics() const { return metrics_; }

private:
    void describe(const perfdata::Snapshot& snapshot);
    void measure_published(const Counters& counters, std::chrono::steady_clock::time_point sampled_at);
    void measure_groups(const Counters& counters, std::chrono::steady_clock::time_point sampled_at);
    void read_published_groups(const Counters& counters);
    [[nodiscard]] std::optional<int> measure_limit(pid_t pid, perfdata::proc::CpuQuotas& quotas);

    struct PublishedGroup {
        std::string counter;
        Rising<Seconds> time{};
    };

    std::optional<LiveProcess> process_;
    const CollectorTraits* collector_ = nullptr;
    EntryWatch entries_;
    std::vector<PublishedGroup> published_groups_;
    std::optional<JvmThreads> threads_;
    PauseMeter pauses_;
    Rising<Seconds> gc_cpu_;
    RatioMeter ratios_;
    Metrics metrics_;
};

}  // namespace pdstat
