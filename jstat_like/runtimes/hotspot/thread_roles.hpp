// Which of a JVM's threads belongs to which CPU group, judged by its name and its place among the others.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "jstat_like/runtimes/hotspot/gc_traits.hpp"
#include "jstat_like/runtimes/thread_groups.hpp"

namespace pdstat::hotspot {

/// The groups that a JVM with this collector has, whether or not its threads' names show them.
[[nodiscard]] ThreadGroups expected_groups(GcFamily family);

/// Whether the VM thread and the collector's workers were found. If not, they have names that we do not know,
/// or none, and look like the application's threads.
[[nodiscard]] bool has_found_collector(const Jvm& jvm, const ThreadGroupMeter& threads);

/// The RoleOf of a JVM. An application may name its threads as it likes, so a name counts only if the JVM
/// could have given it with this collector. The VM thread starts before any Java code runs. A younger thread
/// must therefore be of a kind that the JVM starts on demand, and be the next in that kind's numbering.
[[nodiscard]] std::optional<ThreadRole> thread_role(GcFamily family, std::string_view name,
                                                    std::span<const std::string_view> older_threads);

}  // namespace pdstat::hotspot
