// Finds a process's region through its mappings.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "perfdata/finder/location.hpp"
#include "perfdata/proc/maps.hpp"

namespace perfdata::finder {

/// A process, and the live thread through whose `/proc` directory we look at it.
struct View {
    pid_t pid;
    pid_t thread;
};

/// How a region may be opened.
enum class Reach : std::uint8_t {
    any_way,
    through_memory,  ///< It needs the right to trace, and asks nothing of the process's file systems.
};

/// The region file or memfd that the process itself has mapped for writing. In a JVM a memfd does not count,
/// since it is a native library's. Throws Error if out of reach.
[[nodiscard]] std::optional<Access> open_mapped_file(const View& view, proc::Maps& maps,
                                                     Reach reach = Reach::any_way);

/// The first regions in memfds that we may open, up to `most`.
[[nodiscard]] std::vector<Access> open_memfds(const View& view, std::size_t most);

/// Where `libjvm.so` starts.
[[nodiscard]] std::optional<std::uint64_t> find_libjvm(proc::Maps& maps);

/// The region in the private memory of a JVM. Nothing if the process is no JVM; throws Error if it is one
/// with no region, or out of reach.
[[nodiscard]] std::optional<Access> open_jvm_memory(const View& view, proc::Maps& maps);

}  // namespace perfdata::finder
