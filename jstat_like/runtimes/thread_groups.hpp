// CPU time by thread group, from the kernel's clock of each thread.
#pragma once

#include <sys/types.h>

#include <array>
#include <bitset>
#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jstat_like/runtimes/runtime.hpp"
#include "jstat_like/sample/groups.hpp"

namespace pdstat {

/// The jobs that a runtime's own threads do, in the order of `standard_groups`.
enum class ThreadGroup : std::uint8_t {
    parallel_workers,
    workers,
    conc_mark,
    conc_refine,
    control,
    service,
    other,
    vm,
    conc_dedup,
    jit_compiler,
};
inline constexpr std::size_t thread_group_count = standard_groups.size();
using ThreadGroups = std::bitset<thread_group_count>;

/// A set of the values of a small enum, as bits.
template <typename... Members>
[[nodiscard]] constexpr unsigned set_of(Members... members) {
    return ((1U << static_cast<unsigned>(members)) | ...);
}

/// What a thread of the runtime's own does.
struct ThreadRole {
    ThreadGroup group = ThreadGroup::other;
    /// For a thread whose name does not say what it does: the groups that it might belong to.
    ThreadGroups possible_groups{};
};

/// The role of a thread of this name, or nothing for an application's thread. `older_threads` are the names
/// of the older threads that have a role, oldest first. With none, it tells whether the name can have a role.
using RoleOf = std::function<std::optional<ThreadRole>(std::string_view name,
                                                       std::span<const std::string_view> older_threads)>;

/// Sums the clocks of one process's threads by group. It reads an application's thread only to learn its
/// name.
class ThreadGroupMeter {
public:
    explicit ThreadGroupMeter(RoleOf role_of) : role_of_{std::move(role_of)} {}

    /// Takes in the new threads, and reads the clocks. A thread that has ended keeps the time that it had.
    void update(const Look& look);

    /// Whether a thread of the group, or one that might be of it, has been seen.
    [[nodiscard]] bool has_found(ThreadGroup group) const;

    /// The groups that were seen, and the `expected` ones. One that was not seen, or whose threads cannot be
    /// told from another's, is unknown; the time of the latter is in `other`.
    [[nodiscard]] std::vector<GroupCpu> groups(ThreadGroups expected) const;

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

    void admit_newcomers(const Look& look);
    void classify(pid_t id, std::string_view name);
    [[nodiscard]] bool is_doubtful(pid_t id, std::string_view name) const;
    void read_clocks(int tasks);

    RoleOf role_of_;
    std::vector<Newcomer> newcomers_;
    std::vector<Member> members_;  // oldest first
    std::array<std::chrono::nanoseconds, thread_group_count> totals_{};
    ThreadGroups seen_;
    ThreadGroups uncertain_;
};

/// Sets `gc` and `pause_workers` to the sums of the known groups that do that work.
void sum_groups(CpuTimes& cpu);

}  // namespace pdstat
