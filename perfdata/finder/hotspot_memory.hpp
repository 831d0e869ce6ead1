// The table of its own fields that `libjvm.so` exports for debuggers.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "perfdata/finder/location.hpp"
#include "perfdata/finder/memory.hpp"

namespace perfdata::finder {

/// One row of the table.
struct HotSpotField {
    std::uint64_t type_name = 0, field_name = 0;  ///< The addresses of the two strings.
    std::uint64_t offset = 0;                     ///< In an object of the type, unless the field is static.
    std::uint64_t address = 0;                    ///< Of a static field, and else zero.
};

/// Gives `take` each row of the table of the library at `base`, until it returns false.
void for_each_hotspot_field(const Memory& memory, std::uint64_t base,
                            const std::function<bool(const HotSpotField&)>& take);

/// Finds the region of a JVM that keeps it in private memory, through `PerfMemory::_start` and `_end`.
/// Nothing if there is no such table; an empty extent if the JVM has no region.
[[nodiscard]] std::optional<Extent> find_perf_memory(const Memory& memory, std::uint64_t base);

}  // namespace perfdata::finder
