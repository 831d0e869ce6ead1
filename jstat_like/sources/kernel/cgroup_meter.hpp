// The limits of a process's cgroups, and what it has lost to them.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "jstat_like/sample/sample.hpp"
#include "jstat_like/sources/kernel/cgroup_location.hpp"
#include "jstat_like/sources/kernel/host_readings.hpp"

namespace pdstat {

/// Follows the CPU controller of one process's cgroup.
class CpuCgroup {
public:
    /// Finds the cgroup, given the text of `/proc/PID/cgroup`, and reads its quota and its ancestors'.
    void read_limits(pid_t pid, const std::string& cgroups, HostReadings& host);

    /// The least of the quotas, in cores: infinity if there is none, and nothing if one cannot be read.
    [[nodiscard]] std::optional<double> quota() const;

    /// Sets `throttled` and `quota_exhausted`.
    void read_throttling(HostReadings& host, Scheduling& scheduling) const;

private:
    struct Quota {
        std::string directory;
        double cores;
        Seconds period;
    };

    std::size_t cgroups_hash_ = 0;
    std::optional<CgroupDirectory> directory_;
    std::optional<std::vector<Quota>> quotas_;  // least first
};

/// Follows the memory controller of one process's cgroup.
class MemoryCgroup {
public:
    /// As in CpuCgroup.
    void read_limits(pid_t pid, const std::string& cgroups, HostReadings& host);

    /// Sets `memory_limit`, `cgroup_memory` and `oom_kills`.
    void read_use(HostReadings& host, Resources& resources) const;

    /// Nothing once the cgroup has gone.
    [[nodiscard]] std::optional<std::int64_t> oom_kills(HostReadings& host) const;

private:
    std::size_t cgroups_hash_ = 0;
    std::optional<CgroupDirectory> directory_;
    std::optional<Bytes> limit_;
    std::string limited_directory_;
};

}  // namespace pdstat
