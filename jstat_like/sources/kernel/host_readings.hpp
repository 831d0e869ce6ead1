#pragma once

#include <sys/types.h>

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "jstat_like/sample/figure.hpp"
#include "jstat_like/sources/kernel/cgroup_location.hpp"
#include "jstat_like/sources/kernel/steal_meter.hpp"
#include "perfdata/proc/threads.hpp"

namespace pdstat {

/// What the processes of one frame have in common, read once for all. Any thread may call it.
class HostReadings {
public:
    /// Looks for cgroups through our own mounts.
    HostReadings() = default;
    explicit HostReadings(std::vector<CgroupMount> mounts) : mounts_{std::move(mounts)} {}

    /// Makes later calls read again.
    void begin_frame();

    [[nodiscard]] const std::vector<CgroupMount>& mounts();

    /// See read_cgroup_file().
    [[nodiscard]] CgroupText cgroup_file(const std::string& root, const std::string& path);

    [[nodiscard]] std::optional<CpuUse> use_of(const perfdata::proc::CpuSet& cpus);

    [[nodiscard]] std::string user_name(uid_t user);

private:
    std::mutex mutex_;
    std::optional<std::vector<CgroupMount>> mounts_;
    std::unordered_map<std::string, CgroupText> cgroup_files_;
    std::optional<std::vector<std::pair<std::size_t, CpuUse>>> use_by_cpu_;
    std::map<uid_t, std::string> user_names_;
};

}  // namespace pdstat
