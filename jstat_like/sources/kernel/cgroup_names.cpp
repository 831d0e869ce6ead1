#include "jstat_like/sources/kernel/cgroup_names.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "jstat_like/sources/kernel/cgroup_location.hpp"
#include "perfdata/os/text.hpp"

namespace pdstat {
namespace {

constexpr std::string_view hex_digits = "0123456789abcdef";

std::string_view cgroup_path(std::string_view cgroups, std::string_view controller) {
    return cgroup_membership(cgroups, controller).value_or(CgroupMembership{}).path;
}

std::optional<std::string_view> between(std::string_view text, std::string_view start, std::string_view end) {
    if (text.size() <= start.size() + end.size() || !text.starts_with(start) || !text.ends_with(end)) {
        return std::nullopt;
    }
    return text.substr(start.size(), text.size() - start.size() - end.size());
}

/// systemd writes a dash inside a name as `\x2d`.
std::string without_escaped_dashes(std::string_view name) {
    constexpr std::string_view dash = "\\x2d";
    std::string plain{name};
    for (std::size_t at = 0; (at = plain.find(dash, at)) != std::string::npos;) {
        plain.replace(at, dash.size(), "-");
    }
    return plain;
}

/// The container that one directory of a cgroup's path stands for.
std::optional<std::string_view> container_of(std::string_view parent, std::string_view directory) {
    // Docker, containerd, CRI-O and Podman have 64 hex digits; ECS on Fargate has 32, a dash and a number.
    for (std::string_view rest = directory; !rest.empty();) {
        const std::size_t run = std::min(rest.find_first_not_of(hex_digits), rest.size());
        if (run == 64) {
            return rest.substr(0, run);
        }
        if (run == 32 && rest == directory && rest.size() > run + 1 && rest[run] == '-') {
            return directory;
        }
        rest.remove_prefix(std::max<std::size_t>(run, 1));
    }
    if (parent == "garden" || parent == "lxc" || parent == "lxc.payload" || parent == "nomad") {
        return directory;
    }
    if (const auto lxc = between(directory, "lxc.payload.", "")) {
        return lxc;
    }
    if (parent == "machine.slice") {
        const auto machine = between(directory, "machine-", ".scope");
        return machine ? machine : between(directory, "systemd-nspawn@", ".service");
    }
    const bool is_nomads = parent == "nomad.slice" || parent == "share.slice" || parent == "reserve.slice";
    return is_nomads ? between(directory, "", ".scope") : std::nullopt;
}

}  // namespace

std::string container_id(std::string_view cgroups) {
    std::string_view innermost;
    std::string_view parent;
    for (std::string_view rest = cgroup_path(cgroups, "cpu"); !rest.empty();) {
        const std::string_view directory = perfdata::os::take_until(rest, '/');
        innermost = container_of(parent, directory).value_or(innermost);
        // Cloud Foundry sorts its containers into `good` and `bad` by their use of CPU.
        const bool is_sorting = parent == "garden" && (directory == "good" || directory == "bad");
        parent = is_sorting ? parent : directory;
    }
    return without_escaped_dashes(innermost);
}

std::string pod_uid(std::string_view cgroups) {
    // A static pod's uid has no dashes, and systemd's driver writes them as underscores.
    constexpr std::array<std::size_t, 2> lengths{36, 32};
    const std::string_view path = cgroup_path(cgroups, "cpu");
    for (std::size_t at = 0; (at = path.find("pod", at)) != std::string_view::npos;) {
        const std::string_view rest = path.substr(at += 3);
        std::string uid{rest.substr(0, rest.find_first_not_of("0123456789abcdef-_"))};
        if (std::ranges::contains(lengths, uid.size())) {
            std::ranges::replace(uid, '_', '-');
            return uid;
        }
    }
    return "";
}

std::string systemd_service(std::string_view cgroups) {
    const std::string_view path = cgroup_path(cgroups, "name=systemd");
    return without_escaped_dashes(between(path.substr(path.rfind('/') + 1), "", ".service").value_or(""));
}

}  // namespace pdstat
