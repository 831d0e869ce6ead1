// From a process to the directory of its control group, in cgroup v1 or v2.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pdstat {

/// The cgroup that a process is in for one controller, such as `cpu`.
struct CgroupMembership {
    bool unified = false;  ///< Version 2.
    std::string_view path;
};

/// Reads the text of `/proc/PID/cgroup`. Nothing if no hierarchy has the controller.
[[nodiscard]] std::optional<CgroupMembership> cgroup_membership(std::string_view cgroups,
                                                                std::string_view controller);

/// Where a hierarchy is mounted.
struct CgroupMount {
    bool unified = false;
    std::string controllers{};  ///< Of version 1, separated by commas.
    std::string root{};         ///< The cgroup that the mount shows.
    std::string point{};
};

/// Those that the text of a `mountinfo` file lists, less any on whose path a FUSE server could hold us up.
[[nodiscard]] std::vector<CgroupMount> cgroup_mounts(std::string_view mountinfo);

/// A cgroup, as a directory.
struct CgroupDirectory {
    bool unified = false;
    std::string root;  ///< The root directory of the process whose mount this is. Empty for our own.
    std::string path;
    std::size_t mount_point_length = 0;

    /// The paths of the cgroup and of the ancestors that the mount shows, innermost first.
    [[nodiscard]] std::vector<std::string> lineage() const;
};

/// The contents of a cgroup's file, or the `errno` value with which reading it failed.
struct CgroupText {
    std::string text;
    int error = 0;
};
[[nodiscard]] CgroupText read_cgroup_file(const std::string& root, const std::string& path);

/// Looks through our `mounts`, and then through the process's own. Nothing if neither shows the cgroup.
[[nodiscard]] std::optional<CgroupDirectory> locate_cgroup(pid_t pid, const CgroupMembership& membership,
                                                           std::string_view controller,
                                                           const std::vector<CgroupMount>& mounts);

}  // namespace pdstat
