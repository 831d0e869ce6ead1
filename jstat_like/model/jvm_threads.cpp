#include "jstat_like/model/jvm_threads.hpp"

#include <fcntl.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "perfdata/os/file.hpp"
#include "perfdata/proc/process.hpp"
#include "perfdata/proc/threads.hpp"

namespace pdstat {
namespace {

namespace proc = perfdata::proc;

// Longer than a new thread waits for a CPU, even in a throttled cgroup.
constexpr std::chrono::milliseconds time_to_take_a_name{250};

// More than any JVM starts. It bounds what an application's thread names can cost.
constexpr std::size_t most_members = 2048;

constexpr std::size_t index_of(ThreadGroup group) { return static_cast<std::size_t>(group); }

}  // namespace

bool JvmThreads::sample(std::chrono::steady_clock::time_point now, std::vector<GroupCpu>& groups) {
    const auto tasks =
        perfdata::os::open_at(AT_FDCWD, proc::Path{pid_, "task"}.c_str(), O_RDONLY | O_DIRECTORY);
    if (tasks) {
        admit_newcomers(tasks.get(), now);
        read_clocks(tasks.get());
    }
    // Without names, or with a collector whose names we do not know, GC threads look like any others.
    const bool known = tasks && seen_[index_of(ThreadGroup::vm)] && collector_ != Collector::unknown;
    report(known, groups);
    return known;
}

void JvmThreads::admit_newcomers(int tasks, std::chrono::steady_clock::time_point now) {
    for (const pid_t id : census_.newcomers(tasks)) {
        newcomers_.push_back({id, now});
    }
    std::erase_if(newcomers_, [&](const Newcomer& newcomer) {
        const bool settled = now - newcomer.first_seen >= time_to_take_a_name;
        if (!settled && newcomer.first_seen != now) {
            return false;
        }
        proc::ThreadNameBuffer buffer;
        const auto name = proc::thread_name(tasks, newcomer.id, buffer);
        if (name) {
            classify(newcomer.id, *name);
        }
        return settled || !name;
    });
}

void JvmThreads::classify(pid_t id, std::string_view name) {
    const auto member = std::ranges::find(members_, id, &Member::id);
    // Most threads are the application's, with a name that would have no role at any place.
    if (member != members_.end() ? member->name == name : !thread_role(collector_, name, {})) {
        return;
    }
    std::vector<std::string_view> elders;
    std::transform(members_.begin(), member, std::back_inserter(elders),
                   [](const Member& elder) { return std::string_view{elder.name}; });
    const auto role = thread_role(collector_, name, elders);
    if (member == members_.end()) {
        if (role && members_.size() < most_members) {
            members_.push_back({.id = id, .name = std::string{name}, .role = *role});
        }
    } else if (role) {
        *member = {.id = id, .name = std::string{name}, .role = *role, .counted = member->counted};
    } else {
        members_.erase(member);
    }
}

void JvmThreads::read_clocks(int tasks) {
    std::erase_if(members_, [&](Member& member) {
        const auto time = proc::thread_cpu_time(tasks, member.id);
        if (!time || *time < member.counted) {  // gone, and in the second case its id is another's
            return true;
        }
        totals_.at(index_of(member.role.group)) += *time - std::exchange(member.counted, *time);
        seen_.set(index_of(member.role.group));
        blurred_ |= member.role.blurs;
        return false;
    });
}

void JvmThreads::report(bool known, std::vector<GroupCpu>& groups) const {
    auto totals = totals_;
    for (std::size_t index = 0; index < thread_group_count; ++index) {
        totals[index_of(ThreadGroup::other)] +=
            blurred_[index] ? totals.at(index) : std::chrono::nanoseconds{};
    }
    const ThreadGroups listed = expected_groups(collector_) | seen_;
    groups.clear();
    for (std::size_t index = 0; index < thread_group_count; ++index) {
        if (listed[index]) {
            const bool told_apart = known && seen_[index] && !blurred_[index];
            groups.push_back({.name = std::string{group_name(static_cast<ThreadGroup>(index))},
                              .time = told_apart ? std::optional<Seconds>{totals.at(index)} : std::nullopt});
        }
    }
}

}  // namespace pdstat
