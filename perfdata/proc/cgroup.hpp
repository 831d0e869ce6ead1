// The CPU quota of a process's control group, in cgroup v1 or v2.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace perfdata::proc {

/// The text of `/proc/PID/cgroup`. Empty if the process has gone, or the kernel has no cgroups.
[[nodiscard]] std::string read_cgroups(pid_t pid);

/// The 64 hex digits by which Docker, containerd, CRI-O and Podman name a container's cgroup, if any.
[[nodiscard]] std::string_view container_id(std::string_view cgroups);

/// Where the hierarchy with the CPU controller is mounted.
struct CgroupMount {
    bool unified = false;  ///< Version 2.
    std::string root;      ///< The cgroup that the mount shows.
    std::string point;
};

/// Those that the text of a `mountinfo` file lists, less any on whose path a FUSE server could hold us up.
[[nodiscard]] std::vector<CgroupMount> cpu_cgroup_mounts(std::string_view mountinfo);

/// Reads quotas, each cgroup's once until forget().
class CpuQuotas {
public:
    /// Looks through our own mounts.
    CpuQuotas();
    explicit CpuQuotas(std::vector<CgroupMount> mounts) : mounts_{std::move(mounts)} {}

    /// The least quota, in cores, of the process's cgroup and its ancestors; infinity if none has one.
    /// A cgroup that our mounts do not show is sought in the process's own. Nothing if neither shows it.
    [[nodiscard]] std::optional<double> of(pid_t pid, std::string_view cgroups);

    /// Makes later calls read the quotas again.
    void forget() noexcept { least_by_path_.clear(); }

private:
    [[nodiscard]] std::optional<double> least_quota(const std::string& root, const CgroupMount& mount,
                                                    std::string_view below);

    std::vector<CgroupMount> mounts_;
    std::unordered_map<std::string, std::optional<double>> least_by_path_;
};

}  // namespace perfdata::proc
