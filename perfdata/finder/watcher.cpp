#include "perfdata/finder/watcher.hpp"

#include <algorithm>
#include <optional>

#include "perfdata/finder/guarded_loop.hpp"
#include "perfdata/finder/search.hpp"
#include "perfdata/finder/target.hpp"

namespace perfdata::finder {

/// A process that has a region.
struct Watcher::Member {
    Target target;
    uid_t user = 0;
    std::chrono::steady_clock::time_point sampled_at{};
    std::vector<std::string> command_line{};
    std::uint64_t command_line_layout = 0;  // of the snapshot that it was read with

    void sample(const WatchOptions& options) {
        const std::uint64_t layout = target.sample().layout();
        sampled_at = std::chrono::steady_clock::now();
        user = proc::read_user(target.pid()).value_or(user);
        if (options.command_lines && std::exchange(command_line_layout, layout) != layout) {
            command_line = proc::read_command_line(target.pid());
        }
    }
};

/// One refresh. A thread that hangs keeps it alive, and touches only its own visit.
struct Watcher::Round {
    struct Visit {
        pid_t pid;
        std::unique_ptr<Member> member;
        std::unique_ptr<Error> error{};
        std::atomic_flag over{};
    };

    WatchOptions options;
    std::vector<Visit> visits;
    TempFiles temp_files{};

    void make(Visit& visit) {
        // The pid of a member that has ended may already be another process's.
        const bool was_known = visit.member != nullptr;
        attempt(visit);
        if (was_known && !visit.member) {
            attempt(visit);
        }
        if (visit.member) {
            visit.member->target.close();
        }
        visit.over.test_and_set();
    }

    void attempt(Visit& visit) try {
        if (!visit.member) {
            auto access = search(visit.pid, temp_files).access;
            if (!access) {
                return;
            }
            visit.member =
                std::make_unique<Member>(Member{Target{visit.pid, options.limits, std::move(access)}});
        }
        visit.member->sample(options);
    } catch (const Error& error) {
        if (error.code() == Errc::no_such_process || error.code() == Errc::no_region) {
            visit.member.reset();
        } else {
            visit.error = std::make_unique<Error>(error);
        }
    } catch (const std::exception& error) {
        visit.error = std::make_unique<Error>(Errc::system, error.what());
    }
};

Watcher::Watcher(const WatchOptions& options) : options_{options} {}
Watcher::~Watcher() = default;

const Listing& Watcher::refresh() {
    listing_.processes.clear();
    listing_.skipped.clear();
    const auto round = plan_round();
    const std::vector<std::size_t> stuck =
        guarded_loop(round->visits.size(), options_.hang_limit,
                     [round](std::size_t at) { round->make(round->visits[at]); });

    for (std::size_t at = 0; at < round->visits.size(); ++at) {
        Round::Visit& visit = round->visits[at];
        if (std::ranges::binary_search(stuck, at)) {
            hanging_.emplace(visit.pid, std::shared_ptr<const std::atomic_flag>{round, &visit.over});
            continue;
        }
        if (visit.error) {
            listing_.skipped.push_back({.pid = visit.pid, .error = *visit.error});
        } else if (const Member* member = visit.member.get()) {
            listing_.processes.push_back({.pid = visit.pid,
                                          .user = member->user,
                                          .stat = member->target.stat(),
                                          .snapshot = member->target.snapshot(),
                                          .sampled_at = member->sampled_at,
                                          .command_line = member->command_line});
        }
        if (visit.member) {
            members_.push_back(std::move(visit.member));
        }
    }
    for (const auto& [pid, over] : hanging_) {
        listing_.skipped.push_back(
            {.pid = pid, .error = {Errc::system, "reading it blocks; check the file system of its /tmp"}});
    }
    std::ranges::sort(listing_.skipped, {}, &Skipped::pid);
    return listing_;
}

/// A visit for each process that does not hang. The members move into theirs.
std::shared_ptr<Watcher::Round> Watcher::plan_round() {
    std::erase_if(hanging_, [](const auto& entry) { return entry.second->test(); });
    std::vector<pid_t> pids = proc::list_processes();
    if (pids.empty()) {
        throw Error{Errc::system, "cannot list processes; mount /proc"};
    }
    std::erase_if(pids, [this](pid_t pid) { return hanging_.contains(pid); });

    auto round = std::make_shared<Round>();
    round->options = options_;
    round->visits = std::vector<Round::Visit>(pids.size());
    for (std::size_t at = 0; at < pids.size(); ++at) {
        round->visits[at].pid = pids[at];
    }
    for (std::unique_ptr<Member>& member : std::exchange(members_, {})) {
        const pid_t pid = member->target.pid();
        if (const auto at = std::ranges::lower_bound(round->visits, pid, {}, &Round::Visit::pid);
            at != round->visits.end() && at->pid == pid) {
            at->member = std::move(member);
        }
    }
    return round;
}

}  // namespace perfdata::finder
