#include "jstat_like/runtimes/thread_groups.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "perfdata/format/names.hpp"
#include "perfdata/proc/threads.hpp"

namespace pdstat {
namespace {

namespace proc = perfdata::proc;
namespace group_names = perfdata::names::group;

/// How long after its first sight a thread's name is read again.
constexpr std::chrono::milliseconds time_to_take_a_name{250};

/// For how long a doubtful name keeps being read. A busy machine can keep a new thread waiting for seconds.
constexpr std::chrono::seconds longest_doubt{10};

/// More than any runtime starts. It bounds what an application's thread names can cost.
constexpr std::size_t most_members = 2048;

constexpr std::size_t index_of(ThreadGroup group) { return static_cast<std::size_t>(group); }

bool works_in_pauses(std::string_view name) {
    return name == group_names::vm || name == group_names::parallel_workers || name == group_names::workers ||
           name == group_names::mutator || name == group_names::other;
}

}  // namespace

void ThreadGroupMeter::update(const Look& look) {
    if (look.tasks >= 0) {
        admit_newcomers(look);
        read_clocks(look.tasks);
    }
}

bool ThreadGroupMeter::has_found(ThreadGroup group) const { return (seen_ | uncertain_)[index_of(group)]; }

void ThreadGroupMeter::admit_newcomers(const Look& look) {
    for (const pid_t id : look.new_threads) {
        newcomers_.push_back({id, look.time});
    }
    std::erase_if(newcomers_, [&](const Newcomer& newcomer) {
        const auto age = look.time - newcomer.first_seen;
        if (age < time_to_take_a_name && newcomer.first_seen != look.time) {
            return false;
        }
        proc::ThreadNameBuffer buffer;
        const auto name = proc::thread_name(look.tasks, newcomer.id, buffer);
        if (!name) {
            return true;
        }
        classify(newcomer.id, *name);
        return age >= longest_doubt || (age >= time_to_take_a_name && !is_doubtful(newcomer.id, *name));
    });
}

/// A thread that has a name of the runtime's and was refused its role may still have its creator's name, or
/// may have run before the worker that precedes it in their numbering.
bool ThreadGroupMeter::is_doubtful(pid_t id, std::string_view name) const {
    return role_of_(name, {}) && !std::ranges::contains(members_, id, &Member::id);
}

void ThreadGroupMeter::classify(pid_t id, std::string_view name) {
    const auto member = std::ranges::find(members_, id, &Member::id);
    // Most threads are the application's, and their names never have a role.
    if (member != members_.end() ? member->name == name : !role_of_(name, {})) {
        return;
    }
    std::vector<std::string_view> older_threads;
    std::transform(members_.begin(), member, std::back_inserter(older_threads),
                   [](const Member& older) { return std::string_view{older.name}; });
    const auto role = role_of_(name, older_threads);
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

void ThreadGroupMeter::read_clocks(int tasks) {
    std::erase_if(members_, [&](Member& member) {
        const auto time = proc::thread_cpu_time(tasks, member.id);
        if (!time || *time < member.counted) {  // it has ended, and another may have its id
            return true;
        }
        totals_.at(index_of(member.role.group)) += *time - std::exchange(member.counted, *time);
        seen_.set(index_of(member.role.group));
        uncertain_ |= member.role.possible_groups;
        return false;
    });
}

std::vector<GroupCpu> ThreadGroupMeter::groups(ThreadGroups expected) const {
    auto totals = totals_;
    for (std::size_t index = 0; index < thread_group_count; ++index) {
        totals[index_of(ThreadGroup::other)] +=
            uncertain_[index] ? totals.at(index) : std::chrono::nanoseconds{};
    }
    std::vector<GroupCpu> listed;
    for (std::size_t index = 0; index < thread_group_count; ++index) {
        if (expected[index] || seen_[index]) {
            const bool is_told_apart = seen_[index] && !uncertain_[index];
            listed.push_back(
                {.name = std::string{standard_groups.at(index)},
                 .time = is_told_apart ? MaybeFigure<Seconds>{{totals.at(index)}} : std::nullopt});
        }
    }
    return listed;
}

void sum_groups(CpuTimes& cpu) {
    cpu.gc.reset();
    cpu.pause_workers.reset();
    for (const GroupCpu& group : cpu.groups) {
        if (group.time && group_names::does_gc_work(group.name)) {
            const Figure<Seconds> sum = cpu.gc.value_or(Figure<Seconds>{});
            cpu.gc = {sum.value + group.time->value, combined(sum.bound, group.time->bound)};
        }
        if (group.time && works_in_pauses(group.name)) {
            cpu.pause_workers = cpu.pause_workers.value_or(Seconds{}) + group.time->value;
        }
    }
}

}  // namespace pdstat
