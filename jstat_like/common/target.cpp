#include "jstat_like/common/target.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <vector>

#include "jstat_like/common/process_name.hpp"
#include "jstat_like/common/vmid.hpp"
#include "perfdata/finder/watcher.hpp"

namespace pdstat {
namespace {

using perfdata::Errc;
using perfdata::Error;
using perfdata::Reader;

Reader open(const Vmid& vmid) {
    const auto* pid = std::get_if<pid_t>(&vmid);
    return pid != nullptr ? Reader::attach(*pid) : Reader::open(std::get<std::string>(vmid));
}

/// Nothing if no process has such a name. Throws Error if several do.
std::optional<pid_t> find_by_name(std::string_view word) {
    perfdata::finder::Watcher watcher;
    std::vector<const perfdata::finder::Process*> whole;
    std::vector<const perfdata::finder::Process*> partial;
    for (const auto& process : watcher.refresh().processes) {
        const std::string_view name = long_name(process.snapshot);
        if (name == word || short_name(process.snapshot) == word) {
            whole.push_back(&process);
        } else if (name.find(word) != std::string_view::npos) {
            partial.push_back(&process);
        }
    }
    const auto& matches = whole.empty() ? partial : whole;
    if (matches.size() <= 1) {
        return matches.empty() ? std::nullopt : std::optional{matches.front()->pid};
    }
    std::string candidates;
    for (const auto* process : matches) {
        candidates += fmt::format("{}{} {}", candidates.empty() ? "" : ", ", process->pid,
                                  long_name(process->snapshot));
    }
    throw Error{Errc::invalid_argument,
                fmt::format("{} is ambiguous; give one of these pids: {}", word, candidates)};
}

bool is_region_file(const std::string& path) try {
    Reader::open(path).sample();
    return true;
} catch (const Error&) {
    return false;
}

}  // namespace

Reader open_vmid(std::string_view word) {
    if (const auto vmid = parse_vmid(word)) {
        return open(*vmid);
    }
    throw Error{
        Errc::invalid_argument,
        fmt::format("Malformed VM Identifier: {}; give a pid from `pdstat ps`, or file:/absolute/path",
                    word)};
}

Reader open_target(std::string_view word) {
    if (word.empty()) {
        throw Error{Errc::invalid_argument, "the target is empty; give a pid from `pdstat ps`"};
    }
    if (const auto vmid = parse_vmid(word)) {
        return open(*vmid);
    }
    // `app.jar` may be both a process's name and a file that is no region.
    const std::string path{word};
    if (is_region_file(path)) {
        return Reader::open(path);
    }
    if (const auto pid = find_by_name(word)) {
        return Reader::attach(*pid);
    }
    if (word.find('/') != std::string_view::npos || ::access(path.c_str(), F_OK) == 0) {
        return Reader::open(path);
    }
    throw Error{Errc::no_such_process,
                fmt::format("no process or file is named {}; `pdstat ps -l` lists the names", word)};
}

}  // namespace pdstat
