#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "jstat_like/runtimes/runtime.hpp"
#include "jstat_like/sample/sample.hpp"
#include "jstat_like/sample/wanted.hpp"
#include "jstat_like/sources/kernel/cgroup_meter.hpp"
#include "jstat_like/sources/kernel/host_readings.hpp"
#include "jstat_like/sources/kernel/wait_meter.hpp"
#include "perfdata/os/file.hpp"
#include "perfdata/proc/thread_census.hpp"

namespace pdstat {

/// What a runtime needs of a process's threads, for the length of one sample.
struct OpenThreads {
    perfdata::os::Descriptor tasks{};
    std::vector<pid_t> new_threads{};
};

/// Reads all that the kernel knows of one process, whatever its runtime.
class KernelMeter {
public:
    KernelMeter(pid_t pid, const Wanted& wanted) : pid_{pid}, wanted_{wanted} {}

    /// Sets the wanted figures in a sample that has its uptime.
    [[nodiscard]] OpenThreads read(const Look& look, HostReadings& host, Sample& sample);

    /// The text of `/proc/PID/cgroup`, as of the latest read.
    [[nodiscard]] const std::string& cgroups() const { return cgroups_; }

    /// Whether the process's cgroup has counted an OOM kill since the read before the latest.
    [[nodiscard]] std::optional<bool> has_new_oom_kill(HostReadings& host) const;

private:
    /// Keeps a total rising when its count starts again, as when the process moves to another cgroup.
    class Continued {
    public:
        [[nodiscard]] std::optional<Seconds> operator()(std::optional<Seconds> count);

    private:
        Seconds earlier_{}, latest_{};
    };

    void read_limits(const Look& look, HostReadings& host);
    [[nodiscard]] OpenThreads read_cpu(HostReadings& host, Sample& sample);

    pid_t pid_;
    Wanted wanted_;
    std::optional<std::chrono::steady_clock::time_point> limits_read_;
    std::string cgroups_;
    CpuCgroup cpu_cgroup_;
    MemoryCgroup memory_cgroup_;
    std::optional<std::int64_t> max_descriptors_;
    std::optional<std::int64_t> oom_kills_, earlier_oom_kills_;

    perfdata::proc::ThreadCensus census_;
    WaitMeter wait_meter_;
    StealMeter steal_meter_;
    std::optional<Seconds> process_cpu_;
    std::optional<Tally<Seconds>> waited_;
    Continued throttled_;
};

}  // namespace pdstat
