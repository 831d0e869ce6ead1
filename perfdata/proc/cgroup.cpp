#include "perfdata/proc/cgroup.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "perfdata/os/file.hpp"
#include "perfdata/os/safe_open.hpp"
#include "perfdata/os/text.hpp"
#include "perfdata/proc/process.hpp"

namespace perfdata::proc {
namespace {

constexpr double no_quota = std::numeric_limits<double>::infinity();
constexpr std::size_t deepest_cgroup = 64;

struct Membership {
    bool unified;
    std::string_view path;
};

bool lists_cpu(std::string_view controllers) {
    while (!controllers.empty()) {
        if (os::take_until(controllers, ',') == "cpu") {
            return true;
        }
    }
    return false;
}

/// A host may have both versions, and then the controller is with version 1 if that lists it.
std::optional<Membership> cpu_membership(std::string_view cgroups) {
    std::optional<Membership> unified;
    while (!cgroups.empty()) {
        std::string_view line = os::take_until(cgroups, '\n');
        const std::string_view hierarchy = os::take_until(line, ':');
        if (lists_cpu(os::take_until(line, ':'))) {
            return Membership{.unified = false, .path = line};
        }
        if (hierarchy == "0") {
            unified = {.unified = true, .path = line};
        }
    }
    return unified;
}

/// mountinfo writes a space, tab, newline or backslash as a backslash and three octal digits.
std::string unescape(std::string_view field) {
    std::string text{os::take_until(field, '\\')};
    while (field.size() >= 3) {
        text += static_cast<char>(os::parse_integer<int>(field.substr(0, 3), 8).value_or('?'));
        field.remove_prefix(3);
        text += os::take_until(field, '\\');
    }
    return text;
}

/// What leads from `ancestor` down to `path`: empty, or a slash and more.
std::optional<std::string_view> path_below(std::string_view ancestor, std::string_view path) {
    const auto trimmed = [](std::string_view text) { return text == "/" ? "" : text; };
    if (!trimmed(path).starts_with(trimmed(ancestor))) {
        return std::nullopt;
    }
    const std::string_view rest = trimmed(path).substr(trimmed(ancestor).size());
    // The kernel spells a cgroup outside our cgroup namespace with `..`.
    const bool descends =
        rest.empty() || (rest.starts_with('/') && rest != "/.." && !rest.starts_with("/../"));
    return descends ? std::optional{rest} : std::nullopt;
}

/// The mount that shows the most ancestors of the cgroup, and the path below it.
std::pair<const CgroupMount*, std::string_view> widest_view(const std::vector<CgroupMount>& mounts,
                                                            const Membership& membership) {
    std::pair<const CgroupMount*, std::string_view> widest{};
    for (const CgroupMount& mount : mounts) {
        const auto below = path_below(mount.root, membership.path);
        if (mount.unified == membership.unified && below && below->size() >= widest.second.size()) {
            widest = {&mount, *below};
        }
    }
    return widest;
}

std::string first_line(const std::string& root, const std::string& path) {
    std::array<char, 64> buffer{};
    const auto file = os::pin_below(root.c_str(), path);
    std::string_view text = file ? os::read_start(file->open().get(), buffer).value_or("") : "";
    return std::string{os::take_until(text, '\n')};
}

double own_quota(const std::string& root, const std::string& directory, bool unified) {
    const std::string line = first_line(root, directory + (unified ? "/cpu.max" : "/cpu.cfs_quota_us"));
    std::string_view rest = line;
    const std::int64_t quota = os::parse_integer<std::int64_t>(os::take_until(rest, ' ')).value_or(0);
    if (quota <= 0) {
        return no_quota;
    }
    const std::int64_t period =
        os::parse_integer<std::int64_t>(unified ? rest : first_line(root, directory + "/cpu.cfs_period_us"))
            .value_or(0);
    return period > 0 ? static_cast<double>(quota) / static_cast<double>(period) : no_quota;
}

}  // namespace

std::string read_cgroups(pid_t pid) { return read_whole(Path{pid, "cgroup"}.c_str()); }

std::string_view container_id(std::string_view cgroups) {
    constexpr std::size_t digits = 64;
    const auto membership = cpu_membership(cgroups);
    std::string_view innermost;
    for (std::string_view rest = membership ? membership->path : ""; !rest.empty();) {
        const std::size_t run = std::min(rest.find_first_not_of("0123456789abcdef"), rest.size());
        innermost = run == digits ? rest.substr(0, run) : innermost;
        rest.remove_prefix(std::max<std::size_t>(run, 1));
    }
    return innermost;
}

std::vector<CgroupMount> cpu_cgroup_mounts(std::string_view mountinfo) {
    std::vector<CgroupMount> mounts;
    std::vector<std::string> served_by_fuse;
    while (!mountinfo.empty()) {
        std::string_view line = os::take_until(mountinfo, '\n');
        std::array<std::string_view, 5> fields;  // id, parent, device, root, mount point
        std::ranges::generate(fields, [&] { return os::take_until(line, ' '); });
        while (!line.empty() && os::take_until(line, ' ') != "-") {
        }
        const std::string_view type = os::take_until(line, ' ');
        if (type == "cgroup2" || (type == "cgroup" && lists_cpu(line.substr(line.rfind(' ') + 1)))) {
            mounts.push_back({type == "cgroup2", unescape(fields[3]), unescape(fields[4])});
        } else if (type.starts_with("fuse")) {
            served_by_fuse.push_back(unescape(fields[4]));
        }
    }
    std::erase_if(mounts, [&](const CgroupMount& mount) {
        return std::ranges::any_of(served_by_fuse, [&](const std::string& point) {
            return path_below(point, mount.point) || path_below(mount.point, point);
        });
    });
    return mounts;
}

CpuQuotas::CpuQuotas() : mounts_{cpu_cgroup_mounts(read_whole("/proc/self/mountinfo"))} {}

std::optional<double> CpuQuotas::of(pid_t pid, std::string_view cgroups) {
    const auto membership = cpu_membership(cgroups);
    if (!membership) {
        return no_quota;
    }
    if (static_cast<std::size_t>(std::ranges::count(membership->path, '/')) > deepest_cgroup) {
        return std::nullopt;
    }
    if (const auto [mount, below] = widest_view(mounts_, *membership); mount != nullptr) {
        if (const auto quota = least_quota("/", *mount, below)) {
            return quota;
        }
    }
    // The kernel spells the roots of another process's mounts relative to our cgroup namespace too.
    const auto its_mounts = cpu_cgroup_mounts(read_whole(Path{pid, "mountinfo"}.c_str()));
    if (const auto [mount, below] = widest_view(its_mounts, *membership); mount != nullptr) {
        return least_quota(Path{pid, "root"}.c_str(), *mount, below);
    }
    return membership->path == "/" ? std::optional{no_quota} : std::nullopt;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than deepest_cgroup
std::optional<double> CpuQuotas::least_quota(const std::string& root, const CgroupMount& mount,
                                             std::string_view below) {
    const std::string directory = mount.point + std::string{below};
    if (const auto known = least_by_path_.find(root + directory); known != least_by_path_.end()) {
        return known->second;
    }
    // A cgroup without the controller has no quota file either, so that cannot tell if the cgroup is there.
    std::optional<double> least;
    if (os::pin_below(root.c_str(), directory + "/cgroup.procs")) {
        const auto above =
            below.empty() ? no_quota : least_quota(root, mount, below.substr(0, below.rfind('/')));
        least = std::min(own_quota(root, directory, mount.unified), above.value_or(no_quota));
    }
    return least_by_path_[root + directory] = least;
}

}  // namespace perfdata::proc
