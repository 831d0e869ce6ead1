#include "perfdata/finder/mapped_region.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>
#include <perfdata/error.hpp>

#include <cerrno>
#include <utility>

#include "perfdata/finder/hotspot_memory.hpp"
#include "perfdata/format/layout.hpp"
#include "perfdata/os/text.hpp"
#include "perfdata/proc/process.hpp"

namespace perfdata::finder {
namespace {

using proc::Mapping;
using proc::MappingKind;

/// What a region is mapped from, worst first. A writer that is moving its region has two for a moment, and
/// the better is the new one.
enum class Backing : std::uint8_t { none, deleted_file, memfd, file };

Backing backing_of(const Mapping& mapping, pid_t pid) {
    constexpr std::string_view memfd_prefix = "/memfd:";
    if (mapping.file_offset != 0) {
        return Backing::none;
    }
    if (mapping.path.starts_with(memfd_prefix) &&
        mapping.path.substr(memfd_prefix.size()) == format::memfd_name) {
        return Backing::memfd;
    }
    // A forked child inherits its parent's mapping, so the name must be the process's own.
    const std::string_view file = region_file(mapping.path);
    const auto named = os::parse_integer<pid_t>(file.substr(file.find('/') + 1));
    if (!named || (named != pid && named != proc::read_inner_pid(pid))) {
        return Backing::none;
    }
    return mapping.deleted ? Backing::deleted_file : Backing::file;
}

bool is_mapped_file(const os::Pinned& pinned, const Mapping& mapping) {
    if (pinned.status.st_ino != mapping.inode) {
        return false;
    }
    // Overlayfs and Btrfs report one device for a mapping and another for its file.
    struct statfs system{};
    return pinned.status.st_dev == mapping.device ||
           (::fstatfs(pinned.handle.get(), &system) == 0 &&
            (system.f_type == OVERLAYFS_SUPER_MAGIC || std::cmp_equal(system.f_type, BTRFS_SUPER_MAGIC)));
}

std::optional<Access> open_at_path(const View& view, const Mapping& mapping, const std::string& path) {
    const proc::Path root{view.thread, "root"};
    if (const auto pinned = os::pin_below(root.c_str(), path); pinned && is_mapped_file(*pinned, mapping)) {
        return Access::open(*pinned, root.c_str() + path);
    }
    // CAP_PERFMON shows a process's mappings but not its root, and a process may have changed its root.
    const auto ours = os::pin_below("/", path);
    const bool same = ours && ours->status.st_dev == mapping.device && ours->status.st_ino == mapping.inode;
    return same ? Access::open(*ours, path) : std::nullopt;
}

/// Tries the mapping's `path`, and then the usual place below /tmp. They differ if the process has changed
/// its root.
std::optional<Access> open_by_name(const View& view, const Mapping& mapping, const std::string& path) {
    auto access = open_at_path(view, mapping, path);
    const std::string usual = std::string{format::temp_directory}.append("/").append(region_file(path));
    return access || usual == path ? std::move(access) : open_at_path(view, mapping, usual);
}

std::optional<Access> open_by_descriptor(const View& view, const Mapping& mapping) {
    const proc::Path directory{view.thread, "fd/"};
    const os::Descriptor descriptors = os::open_at(AT_FDCWD, directory.c_str(), O_RDONLY | O_DIRECTORY);
    os::DirectoryNames names{descriptors.get()};
    while (const char* name = names.next()) {
        // The link's text comes from the kernel alone, where a stat might wait for a remote file system.
        std::array<char, 8> link{};
        if (::readlinkat(descriptors.get(), name, link.data(), link.size() - 1) < 0 ||
            std::string_view{link.data()} != "/memfd:") {
            continue;
        }
        std::string path = std::string{directory.c_str()} + name;
        if (const auto pinned = os::pin(path.c_str()); pinned && is_mapped_file(*pinned, mapping)) {
            return Access::open(*pinned, std::move(path));
        }
    }
    return std::nullopt;
}

/// Needs CAP_SYS_ADMIN or CAP_CHECKPOINT_RESTORE.
std::optional<Access> open_by_address(const View& view, const Mapping& mapping) {
    const proc::Path path{view.thread, fmt::format("map_files/{:x}-{:x}", mapping.start, mapping.end)};
    const auto pinned = os::pin(path.c_str());
    return pinned && is_mapped_file(*pinned, mapping) ? Access::open(*pinned, path.c_str()) : std::nullopt;
}

bool has_libjvm(const View& view) {
    proc::Maps maps{view.thread};
    return find_libjvm(maps).has_value();
}

/// `reason` says why the memory is needed.
Access open_memory(const View& view, std::string_view reason) {
    const proc::Path path{view.thread, "mem"};
    const auto pinned = os::pin(path.c_str());
    if (auto access = pinned ? Access::open(*pinned, path.c_str()) : std::nullopt) {
        return std::move(*access);
    }
    if (errno != EACCES && errno != EPERM) {
        throw Error{Errc::system, fmt::format("cannot open {}: {}", path.c_str(), os::describe_error(errno))};
    }
    throw Error{
        Errc::permission_denied,
        fmt::format("permission denied: {}, and reading its memory needs ptrace rights; run as root with "
                    "CAP_SYS_PTRACE, or as {} with kernel.yama.ptrace_scope=0",
                    reason, proc::user_name(proc::read_user(view.pid).value_or(0)))};
}

}  // namespace

std::optional<std::uint64_t> find_libjvm(proc::Maps& maps) {
    auto code = maps.next(MappingKind::executable, 0);
    while (code && !code->path.ends_with("/libjvm.so")) {
        code = maps.next(MappingKind::executable, code->end);
    }
    if (!code) {
        return std::nullopt;
    }
    // Alignment can put a segment somewhat further from the start in memory than it is in the file.
    constexpr std::uint64_t most_padding = std::uint64_t{16} << 20;
    std::optional<std::uint64_t> base;
    const std::uint64_t address = code->start - std::min(code->start, code->file_offset + most_padding);
    for (auto part = maps.next(MappingKind::any, address); part && part->start <= code->start;
         part = maps.next(MappingKind::any, part->end)) {
        if (part->inode == code->inode && part->device == code->device && part->file_offset == 0) {
            base = base.value_or(part->start);
        }
    }
    return base;
}

std::optional<Access> open_mapped_file(const View& view, proc::Maps& maps, Reach reach) {
    Backing backing = Backing::none;
    Mapping best;
    std::string path;
    for (std::uint64_t address = 0; backing != Backing::file;) {
        const auto mapping = maps.next(MappingKind::shared_writable, address);
        if (!mapping) {
            break;
        }
        address = mapping->end;
        if (const Backing found = backing_of(*mapping, view.pid);
            found > backing && (found != Backing::memfd || !has_libjvm(view))) {
            backing = found;
            best = *mapping;
            path = mapping->path;
        }
    }
    if (backing == Backing::none) {
        return std::nullopt;
    }
    std::optional<Access> access;
    if (reach == Reach::any_way) {
        access = backing == Backing::memfd ? open_by_descriptor(view, best) : open_by_name(view, best, path);
        access = access ? std::move(access) : open_by_address(view, best);
    }
    if (!access) {
        access = open_memory(view, "its region has no file that we may open");
        access->select({.start = best.start, .bytes = best.end - best.start});
    }
    return access;
}

std::vector<Access> open_memfds(const View& view, std::size_t most) {
    std::vector<Access> memfds;
    proc::Maps maps{view.thread};
    for (auto mapping = maps.next(MappingKind::shared_writable, 0); mapping && most > 0;
         mapping = maps.next(MappingKind::shared_writable, mapping->end)) {
        if (backing_of(*mapping, view.pid) != Backing::memfd) {
            continue;
        }
        --most;
        if (auto access = open_by_descriptor(view, *mapping)) {
            memfds.push_back(std::move(*access));
        }
    }
    return memfds;
}

std::optional<Access> open_jvm_memory(const View& view, proc::Maps& maps) {
    const auto base = find_libjvm(maps);
    if (!base) {
        return std::nullopt;
    }
    Access access = open_memory(view, "this JVM has no region file, as with -XX:+PerfDisableSharedMem");
    const Memory memory{[&access](std::uint64_t address, std::span<char> buffer) {
        const ssize_t length =
            ::pread(access.file.get(), buffer.data(), buffer.size(), static_cast<off_t>(address));
        return static_cast<std::size_t>(std::max(length, ssize_t{0}));
    }};
    const auto region = find_perf_memory(memory, *base);
    if (!region) {
        throw Error{Errc::no_region, "this JVM has no region file, and its libjvm.so is no 64-bit HotSpot's"};
    }
    if (region->bytes == 0) {
        throw Error{
            Errc::no_region,
            "this JVM runs with -XX:-UsePerfData, or is only just starting; restart it without that flag"};
    }
    access.select(*region);
    return access;
}

}  // namespace perfdata::finder
