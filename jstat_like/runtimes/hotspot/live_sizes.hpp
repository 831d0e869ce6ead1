// The sizes that a JVM's counters give only as of its last collection, or not at all, from its own fields.
#pragma once

#include <optional>

#include "jstat_like/runtimes/hotspot/gc_traits.hpp"
#include "jstat_like/runtimes/hotspot/vm_fields.hpp"
#include "jstat_like/sample/figure.hpp"

namespace pdstat::hotspot {

/// Each is nothing unless it could be read and makes sense.
struct LiveSizes {
    std::optional<Bytes> eden_used{}, old_used{};        ///< Of Serial and Parallel.
    std::optional<Bytes> heap_used{}, heap_committed{};  ///< Of ZGC.
    std::optional<Bytes> code_used{}, code_committed{};
};

[[nodiscard]] LiveSizes read_live_sizes(const perfdata::finder::Memory& memory, const VmFields& field,
                                        const Jvm& jvm);

}  // namespace pdstat::hotspot
