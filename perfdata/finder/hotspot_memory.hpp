// Finds the region of a JVM that keeps it in private memory.
#pragma once

#include <cstdint>
#include <optional>

#include "perfdata/finder/location.hpp"
#include "perfdata/finder/memory.hpp"

namespace perfdata::finder {

/// Looks up `PerfMemory::_start` and `_end` in the table of fields that `libjvm.so`, loaded at `base`,
/// exports for debuggers. Nothing if there is no such table; an empty extent if the JVM has no region.
[[nodiscard]] std::optional<Extent> find_perf_memory(const Memory& memory, std::uint64_t base);

}  // namespace perfdata::finder
