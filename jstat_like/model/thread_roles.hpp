// Which of a JVM's threads belongs to which CPU group, judged by its name and its place among the others.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jstat_like/model/collector.hpp"

namespace pdstat {

/// In the order in which they are shown.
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
inline constexpr std::size_t thread_group_count = static_cast<std::size_t>(ThreadGroup::jit_compiler) + 1;
using ThreadGroups = std::bitset<thread_group_count>;

/// The last name of the group's counter.
[[nodiscard]] std::string_view group_name(ThreadGroup group);

/// The groups that a JVM with this collector has, whether or not its threads' names show them.
[[nodiscard]] ThreadGroups expected_groups(Collector collector);

/// What a thread of the JVM's own does.
struct ThreadRole {
    ThreadGroup group = ThreadGroup::other;
    /// For a thread whose name does not say what it does: the groups that it might belong to.
    ThreadGroups blurs{};
};

/// The role of a thread of this name, or nothing for an application's thread. `elders` are the names of
/// the older threads that have a role, oldest first.
///
/// An application may name its threads as it likes. So a name counts only if the JVM could have given it:
/// spelt exactly, of this collector, and for a thread younger than the VM thread, which starts before any
/// Java code runs, of a kind that starts on demand and next in its numbering.
[[nodiscard]] std::optional<ThreadRole> thread_role(Collector collector, std::string_view name,
                                                    const std::vector<std::string_view>& elders);

}  // namespace pdstat
