#include "perfdata/finder/search.hpp"

#include <perfdata/error.hpp>

#include <cerrno>

#include "perfdata/finder/mapped_region.hpp"
#include "perfdata/os/text.hpp"
#include "perfdata/proc/maps.hpp"
#include "perfdata/proc/process.hpp"

namespace perfdata::finder {
namespace {

/// Looks in /tmp, and then in the directory that a JVM's command line gives it in place of /tmp.
std::optional<Access> open_without_mappings(pid_t pid, TempFiles& temp_files) {
    auto access = temp_files.open(pid);
    if (access || !proc::has_threads(pid)) {
        return access;
    }
    constexpr std::string_view option = "-XX:AltTempDir=";
    std::string temp;
    for (const std::string& word : proc::read_command_line(pid)) {
        if (word.starts_with(option)) {
            temp = word.substr(option.size());
        }
    }
    return temp.empty() ? std::nullopt : TempFiles{temp}.open(pid);
}

/// A JVM's region in its memory. If that cannot be had, a region that a native library has opened inside it.
std::optional<Access> open_jvm_or_guest(const View& view, proc::Maps& maps) {
    try {
        return open_jvm_memory(view, maps);
    } catch (const Error&) {
        std::vector<Access> guests = open_memfds(view, 1);
        if (guests.empty()) {
            throw;
        }
        return std::move(guests.front());
    }
}

/// Nothing if the thread has no memory: it is the kernel's, or has ended.
std::optional<Finding> search_through(const View& view, TempFiles& temp_files) {
    proc::Maps maps{view.thread};
    if (maps.error() == EACCES || maps.error() == EPERM) {
        return Finding{.access = open_without_mappings(view.pid, temp_files), .denied = true};
    }
    if (maps.error() != 0 && maps.error() != ENOENT && maps.error() != ESRCH) {
        throw Error{Errc::system, "cannot read its mappings: " + os::describe_error(maps.error())};
    }
    auto access = open_mapped_file(view, maps);
    if (maps.empty()) {
        return std::nullopt;
    }
    // A JVM has threads, and this spares us the libraries of every process that has none.
    if (!access && proc::has_threads(view.pid)) {
        access = open_jvm_or_guest(view, maps);
    }
    return Finding{.access = std::move(access)};
}

}  // namespace

Finding search(pid_t pid, TempFiles& temp_files) {
    auto finding = search_through({.pid = pid, .thread = pid}, temp_files);
    if (!finding && proc::has_threads(pid)) {
        if (const auto thread = proc::live_thread(pid)) {
            finding = search_through({.pid = pid, .thread = *thread}, temp_files);
        }
    }
    return finding ? std::move(*finding) : Finding{};
}

}  // namespace perfdata::finder
