#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "jstat_like/model/metrics.hpp"
#include "jstat_like/model/thread_roles.hpp"
#include "perfdata/proc/thread_census.hpp"

namespace pdstat {

/// Sums the kernel's clocks of one JVM's own threads by group. It holds no descriptor between samples, and
/// reads an application's thread only to learn its name.
class JvmThreads {
public:
    JvmThreads(pid_t pid, Collector collector) : pid_{pid}, collector_{collector} {}

    /// Sets `groups`. A thread that has ended keeps the time that it had when last seen.
    /// False, with every group unknown, if the threads cannot be read or have no names.
    bool sample(std::chrono::steady_clock::time_point now, std::vector<GroupCpu>& groups);

private:
    struct Member {
        pid_t id;
        std::string name;
        ThreadRole role;
        std::chrono::nanoseconds counted{};
    };
    /// A thread has its creator's name until it has run far enough to set its own.
    struct Newcomer {
        pid_t id;
        std::chrono::steady_clock::time_point first_seen;
    };

    void admit_newcomers(int tasks, std::chrono::steady_clock::time_point now);
    void classify(pid_t id, std::string_view name);
    void read_clocks(int tasks);
    void report(bool known, std::vector<GroupCpu>& groups) const;

    pid_t pid_;
    Collector collector_;
    perfdata::proc::ThreadCensus census_;
    std::vector<Newcomer> newcomers_;
    std::vector<Member> members_;  // oldest first
    std::array<std::chrono::nanoseconds, thread_group_count> totals_{};
    ThreadGroups seen_;
    ThreadGroups blurred_;
};

}  // namespace pdstat
