// A JVM's memory as its management beans show it. A size that its counters may have outlived is left unknown.
#pragma once

#include <cstdint>
#include <optional>

#include "jstat_like/runtimes/counters.hpp"
#include "jstat_like/runtimes/hotspot/gc_traits.hpp"
#include "jstat_like/runtimes/hotspot/live_sizes.hpp"
#include "jstat_like/runtimes/hotspot/stops.hpp"

namespace pdstat::hotspot {

/// Sets the heap's pools, and all of the heap but `used_after_gc`.
void read_heap_pools(const Counters& counters, const Jvm& jvm, const LiveSizes& live, RuntimeMemory& memory);

/// Follows the class metadata. Only a collection moves its counters, so they are fresh for as long as few
/// classes have been loaded since.
class MetadataPools {
public:
    /// Takes in each look, between samples too.
    void update(const Counters& counters, const StopClocks& clocks);

    /// Adds the pools, and sets the area outside the heap, which also holds the compiled code.
    void read(const Counters& counters, const LiveSizes& live, RuntimeMemory& memory) const;

private:
    struct Marks {
        std::optional<Bytes> used;
        Seconds collections_ended;
        bool operator==(const Marks&) const = default;
    };

    std::optional<Marks> marks_;
    std::optional<std::int64_t> classes_at_collection_;
};

}  // namespace pdstat::hotspot
