// The way from a process's mappings to its region.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>

#include "perfdata/finder/location.hpp"
#include "perfdata/proc/maps.hpp"

namespace perfdata::finder {

/// A process, and the live thread through whose `/proc` directory we look at it.
struct View {
    pid_t pid;
    pid_t thread;
};

enum class Reach : std::uint8_t {
    any_way,
    through_memory,  ///< It needs the right to trace, and asks nothing of the process's file systems.
};

/// The region file or memfd that the process itself has mapped for writing. Throws Error if out of reach.
[[nodiscard]] std::optional<Access> open_mapped_file(const View& view, proc::Maps& maps,
                                                     Reach reach = Reach::any_way);

/// Where `libjvm.so` starts.
[[nodiscard]] std::optional<std::uint64_t> find_libjvm(proc::Maps& maps);

/// The region in the private memory of a JVM. Nothing if the process is no JVM; throws Error if it is one
/// with no region, or out of reach.
[[nodiscard]] std::optional<Access> open_jvm_memory(const View& view, proc::Maps& maps);

}  // namespace perfdata::finder
