#include "jstat_like/sources/kernel/cgroup_location.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "perfdata/os/file.hpp"
#include "perfdata/os/safe_open.hpp"
#include "perfdata/os/text.hpp"
#include "perfdata/proc/process.hpp"

namespace pdstat {
namespace {

namespace os = perfdata::os;
namespace proc = perfdata::proc;

constexpr std::ptrdiff_t deepest_cgroup = 64;
constexpr std::size_t most_directories_searched = 4096;

bool lists_word(std::string_view list, std::string_view word, char separator) {
    while (!list.empty()) {
        if (os::take_until(list, separator) == word) {
            return true;
        }
    }
    return false;
}

/// mountinfo writes a space, tab, newline or backslash as a backslash and three octal digits.
std::string unescape_mount_field(std::string_view field) {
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

/// Takes each leading `/..` off a path, and says how many there were.
int take_steps_up(std::string_view& path) {
    int steps = 0;
    for (; path == "/.." || path.starts_with("/../"); path.remove_prefix(3)) {
        ++steps;
    }
    return steps;
}

os::Descriptor open_cgroup_path(const std::string& root, const std::string& path, int flags) {
    if (root.empty()) {
        return os::open_at(AT_FDCWD, path.c_str(), O_RDONLY | flags);
    }
    const auto pinned = os::pin_below(root.c_str(), path);
    if (!pinned) {
        return {};
    }
    return flags == O_DIRECTORY ? os::open_at(pinned->handle.get(), ".", O_RDONLY | flags) : pinned->open();
}

/// The directories that are `depth` levels below a mount point.
std::vector<std::string> directories_below(const std::string& root, const std::string& point, int depth) {
    std::vector<std::string> level{point};
    for (; depth > 0; --depth) {
        for (const std::string& parent : std::exchange(level, {})) {
            const os::Descriptor directory = open_cgroup_path(root, parent, O_DIRECTORY);
            os::DirectoryNames names{directory.get()};
            while (const char* name = level.size() < most_directories_searched ? names.next() : nullptr) {
                if (os::open_at(directory.get(), name, O_PATH | O_DIRECTORY | O_NOFOLLOW)) {
                    level.push_back(parent + '/' + name);
                }
            }
        }
    }
    return level;
}

/// A mount of the host's hierarchy, seen from inside a cgroup namespace, has a root such as `/../../..`. A
/// cgroup such as `/../pod` then lies below directories whose names the kernel does not tell, so it is
/// recognised by its list of processes.
std::optional<std::string> search_above_namespace(pid_t pid, const std::string& root,
                                                  const CgroupMount& mount, std::string_view path) {
    std::string_view mount_root = mount.root;
    const int mount_steps = take_steps_up(mount_root);
    const int depth = mount_steps - take_steps_up(path);
    if (!mount_root.empty() || depth <= 0 || depth > deepest_cgroup) {
        return std::nullopt;
    }
    for (std::string& directory : directories_below(root, mount.point, depth)) {
        directory += path == "/" ? "" : path;
        if (lists_word(read_cgroup_file(root, directory + "/cgroup.procs").text, std::to_string(pid), '\n')) {
            return directory;
        }
    }
    return std::nullopt;
}

/// Through the mount that shows the most ancestors.
std::optional<CgroupDirectory> locate_through(pid_t pid, const std::string& root,
                                              const CgroupMembership& cgroup, std::string_view controller,
                                              const std::vector<CgroupMount>& mounts) {
    std::optional<CgroupDirectory> widest;
    for (const CgroupMount& mount : mounts) {
        if (mount.unified != cgroup.unified ||
            (!mount.unified && !lists_word(mount.controllers, controller, ','))) {
            continue;
        }
        const auto below = path_below(mount.root, cgroup.path);
        const auto path =
            below ? mount.point + std::string{*below} : search_above_namespace(pid, root, mount, cgroup.path);
        if (path && open_cgroup_path(root, *path, O_DIRECTORY) &&
            (!widest ||
             path->size() - mount.point.size() > widest->path.size() - widest->mount_point_length)) {
            widest = {mount.unified, root, *path, mount.point.size()};
        }
    }
    return widest;
}

}  // namespace

std::optional<CgroupMembership> cgroup_membership(std::string_view cgroups, std::string_view controller) {
    // A host may have both versions, and then the controller is with version 1 if that lists it.
    std::optional<CgroupMembership> unified;
    while (!cgroups.empty()) {
        std::string_view line = os::take_until(cgroups, '\n');
        const std::string_view hierarchy = os::take_until(line, ':');
        if (lists_word(os::take_until(line, ':'), controller, ',')) {
            return CgroupMembership{.unified = false, .path = line};
        }
        if (hierarchy == "0") {
            unified = {.unified = true, .path = line};
        }
    }
    return unified;
}

std::vector<CgroupMount> cgroup_mounts(std::string_view mountinfo) {
    std::vector<CgroupMount> mounts;
    std::vector<std::string> served_by_fuse;
    while (!mountinfo.empty()) {
        std::string_view line = os::take_until(mountinfo, '\n');
        std::array<std::string_view, 5> fields;  // id, parent, device, root, mount point
        std::ranges::generate(fields, [&] { return os::take_until(line, ' '); });
        while (!line.empty() && os::take_until(line, ' ') != "-") {
        }
        const std::string_view type = os::take_until(line, ' ');
        if (type == "cgroup2" || type == "cgroup") {
            mounts.push_back({type == "cgroup2", std::string{line.substr(line.rfind(' ') + 1)},
                              unescape_mount_field(fields[3]), unescape_mount_field(fields[4])});
        } else if (type.starts_with("fuse")) {
            served_by_fuse.push_back(unescape_mount_field(fields[4]));
        }
    }
    std::erase_if(mounts, [&](const CgroupMount& mount) {
        return std::ranges::any_of(served_by_fuse, [&](const std::string& point) {
            return path_below(point, mount.point) || path_below(mount.point, point);
        });
    });
    return mounts;
}

std::vector<std::string> CgroupDirectory::lineage() const {
    std::vector<std::string> paths{path};
    while (paths.back().size() > mount_point_length) {
        paths.push_back(paths.back().substr(0, paths.back().rfind('/')));
    }
    return paths;
}

CgroupText read_cgroup_file(const std::string& root, const std::string& path) {
    constexpr std::size_t most_bytes = std::size_t{1} << 20;
    const os::Descriptor file = open_cgroup_path(root, path, 0);
    CgroupText result{.text = {}, .error = file ? 0 : errno};
    std::array<char, 4096> buffer{};
    while (file && result.text.size() < most_bytes) {
        const ssize_t length = ::read(file.get(), buffer.data(), buffer.size());
        result.error = length < 0 ? errno : 0;
        result.text.append(buffer.data(), static_cast<std::size_t>(std::max(length, ssize_t{0})));
        // The kernel fills the buffer as far as whole lines allow.
        if (length < std::ssize(buffer) / 2) {
            break;
        }
    }
    return result;
}

std::optional<CgroupDirectory> locate_cgroup(pid_t pid, const CgroupMembership& membership,
                                             std::string_view controller,
                                             const std::vector<CgroupMount>& mounts) {
    if (std::ranges::count(membership.path, '/') > deepest_cgroup) {
        return std::nullopt;
    }
    if (auto ours = locate_through(pid, "", membership, controller, mounts)) {
        return ours;
    }
    // The kernel spells the roots of another process's mounts relative to our cgroup namespace too.
    return locate_through(pid, proc::Path{pid, "root"}.c_str(), membership, controller,
                          cgroup_mounts(proc::read_whole(proc::Path{pid, "mountinfo"}.c_str())));
}

}  // namespace pdstat
