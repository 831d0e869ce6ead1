#include "jstat_like/sources/target_word.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <vector>

#include "jstat_like/common/output.hpp"
#include "jstat_like/sources/guard.hpp"
#include "jstat_like/sources/open.hpp"
#include "jstat_like/sources/process_probe.hpp"
#include "perfdata/proc/process.hpp"
#include "perfdata/reader/sampler.hpp"

namespace pdstat {
namespace {

using perfdata::Errc;
using perfdata::Error;

struct Candidate {
    pid_t pid;
    std::string name;
};

std::string main_or_name(const Sample& sample) {
    return sample.launch ? sample.launch->main.value_or(sample.description.name) : sample.description.name;
}

/// The processes whose name is the word, or else those whose name contains it.
std::vector<Candidate> named_processes(const Frame& frame, std::string_view word) {
    std::vector<Candidate> whole;
    std::vector<Candidate> partial;
    for (const Sample& sample : frame.samples) {
        const Description& about = sample.description;
        const std::string main = main_or_name(sample);
        const Candidate candidate{sample.key.pid, about.service_name == about.name
                                                      ? main
                                                      : fmt::format("{} ({})", main, about.service_name)};
        if (const NameMatch match = match_name(sample, word); match != NameMatch::none) {
            (match == NameMatch::whole ? whole : partial).push_back(candidate);
        }
    }
    return whole.empty() ? partial : whole;
}

/// Adds a sample for each process whose file system hangs, if its names can be read from its memory.
void add_names_of_hanging(Frame& frame) {
    const auto samples = std::make_shared<std::vector<std::optional<Sample>>>(frame.skipped.size());
    const auto read_names = [samples, skipped = frame.skipped](std::size_t at) {
        try {
            HostReadings host;
            const bool hangs = skipped[at].reason == SkipReason::hanging;
            const auto probe = hangs ? ProcessProbe::through_memory(skipped[at].pid, {}) : nullptr;
            (*samples)[at] = probe ? std::optional{probe->sample(host)} : std::nullopt;
        } catch (const std::exception&) {
            (*samples)[at].reset();
        }
    };
    const std::vector<std::size_t> stuck = guarded_loop(samples->size(), hang_limit / 4, read_names);
    for (std::size_t at = 0; at < samples->size(); ++at) {
        if (const std::optional<Sample>& sample = (*samples)[at];
            !std::ranges::contains(stuck, at) && sample) {
            frame.samples.push_back(*sample);
        }
    }
}

/// Whether the word may name a process that could not be read. Only its command line can tell, and that is
/// not read if the process hangs.
bool may_be_named(const Skipped& skipped, std::string_view word) {
    if (skipped.reason == SkipReason::hanging) {
        return true;
    }
    const HangAlarm alarm{message_name(skipped.pid)};
    return std::ranges::any_of(perfdata::proc::read_command_line(skipped.pid),
                               [&](const std::string& argument) { return argument.contains(word); });
}

/// Nothing if no process has such a name. Throws Error if several may.
std::optional<pid_t> find_by_name(std::string_view word) {
    Frame frame = open_host({})->read().value_or(Frame{});
    if (std::ranges::contains(frame.skipped, SkipReason::hanging, &Skipped::reason)) {
        add_names_of_hanging(frame);
    }
    std::vector<Candidate> candidates = named_processes(frame, word);
    const std::size_t readable = candidates.size();
    for (const Skipped& skipped : frame.skipped) {
        const auto is_it = [&](const Sample& sample) { return sample.key.pid == skipped.pid; };
        if (readable == 1 && candidates.front().pid == skipped.pid) {
            throw Error{Errc::system, fmt::format("{}: {}", message_name(skipped.pid), skipped.message)};
        }
        if (std::ranges::none_of(frame.samples, is_it) && may_be_named(skipped, word)) {
            candidates.push_back({skipped.pid, fmt::format("({})", skipped.message)});
        }
    }
    if (candidates.size() == readable && readable <= 1) {
        return candidates.empty() ? std::nullopt : std::optional{candidates.front().pid};
    }
    std::string list;
    for (const Candidate& candidate : candidates) {
        list += fmt::format("{}{} {}", list.empty() ? "" : ", ", candidate.pid, candidate.name);
    }
    if (readable == 0) {
        throw Error{Errc::no_such_process,
                    fmt::format("no process that can be read is named {}; it may be {}", word, list)};
    }
    throw Error{Errc::invalid_argument,
                fmt::format("{} is ambiguous; give one of these pids: {}", word, list)};
}

bool is_region_file(const std::string& path) try {
    const HangAlarm alarm{path};
    perfdata::Reader::open(path).sample();
    return true;
} catch (const Error&) {
    return false;
}

/// Copies standard input into a file in memory, which lasts as long as the program, and gives its path.
std::string spool_standard_input() {
    if (::isatty(STDIN_FILENO) != 0) {
        throw Error{Errc::invalid_argument,
                    "- means a region on standard input, as from `pdstat save PID -`"};
    }
    const int file = ::memfd_create("standard input", MFD_CLOEXEC);
    std::vector<char> buffer(std::size_t{64} * 1024);
    for (std::uint64_t total = 0;;) {
        const ssize_t length = ::read(STDIN_FILENO, buffer.data(), buffer.size());
        if (length == 0) {
            return fmt::format("/dev/fd/{}", file);
        }
        if (length < 0 || !write_all(file, {buffer.data(), static_cast<std::size_t>(length)})) {
            throw std::system_error{errno, std::generic_category(), "cannot read standard input"};
        }
        perfdata::reader::check_capacity(total += static_cast<std::uint64_t>(length));
    }
}

}  // namespace

Vmid resolve_target(std::string_view word) {
    if (word.empty()) {
        throw Error{Errc::invalid_argument, "the target is empty; give a pid from `pdstat ps`"};
    }
    if (word == "-") {
        return spool_standard_input();
    }
    if (auto vmid = parse_vmid(word)) {
        return std::move(*vmid);
    }
    // `app.jar` may be both a process's name and a file that is no region.
    std::string path{word};
    if (is_region_file(path)) {
        return path;
    }
    if (const auto pid = find_by_name(word)) {
        return *pid;
    }
    if (word.contains('/') || ::access(path.c_str(), F_OK) == 0) {
        return path;
    }
    throw Error{Errc::no_such_process,
                fmt::format("no process or file is named {}; `pdstat ps -l` lists the names", word)};
}

NameMatch match_name(const Sample& sample, std::string_view word) {
    const Description& about = sample.description;
    const std::string main = main_or_name(sample);
    const std::array<std::string_view, 4> names{main, about.name, about.short_name, about.service_name};
    if (std::ranges::contains(names, word)) {
        return NameMatch::whole;
    }
    const bool is_part = std::ranges::any_of(names, [&](auto name) { return name.find(word) != name.npos; });
    return is_part ? NameMatch::part : NameMatch::none;
}

std::string_view oom_remark(std::optional<bool> oom_killed) {
    if (!oom_killed) {
        return "";
    }
    return *oom_killed ? "; its cgroup counted an OOM kill" : "; its cgroup counted no OOM kill";
}

std::string message_name(const Vmid& target) {
    const auto* pid = std::get_if<pid_t>(&target);
    return pid != nullptr ? fmt::format("pid {}", *pid) : std::get<std::string>(target);
}

}  // namespace pdstat
