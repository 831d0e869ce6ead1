// The sizes of a heap that is laid out as HotSpot's: eden, two survivor spaces and an old space.
#pragma once

#include <optional>

#include "jstat_like/runtimes/counters.hpp"

namespace pdstat {

/// As the counters have them, however old that is.
struct SpaceSizes {
    Bytes used = 0;
    Bytes committed = 0;
    std::optional<Bytes> max{};

    /// For sizes that are known to be fresh.
    [[nodiscard]] MemoryUse use() const { return {.used = Figure{used}, .committed = committed, .max = max}; }
};

[[nodiscard]] std::optional<SpaceSizes> sizes_of(const Counters& counters,
                                                 const perfdata::names::AreaNames& space);

/// Only one of the two survivor spaces is in use between collections, and a JVM's beans show that one.
[[nodiscard]] std::optional<SpaceSizes> survivor_in_use(const Counters& counters);

/// The most that can be in use where each generation has its own maximum: both, less the empty survivor
/// space.
[[nodiscard]] std::optional<Bytes> max_of_generations(const Counters& counters);

/// Adds the used and committed bytes that are known of a part to those of the whole.
void add_use(const MemoryUse& part, MemoryUse& whole);

}  // namespace pdstat
