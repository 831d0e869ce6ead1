// A JVM's memory outside the heap, as its management beans show it.
#pragma once

#include <cstdint>
#include <optional>

#include "jstat_like/runtimes/counters.hpp"
#include "jstat_like/runtimes/hotspot/live_sizes.hpp"
#include "jstat_like/runtimes/hotspot/stops.hpp"

namespace pdstat::hotspot {

/// Follows the class metadata. Only a collection moves its counters, so they are fresh for as long as few
/// classes have been loaded since. The JVM's table of fields (VmFields) names none of these sizes.
class MetadataPools {
public:
    /// Notices collections. Call it for each look, between samples too.
    void update(const Counters& counters, const StopClocks& clocks);

    /// Adds the pools, and sets the area outside the heap, which also holds the compiled code.
    void read(const Counters& counters, const LiveSizes& live, RuntimeMemory& memory) const;

private:
    /// These change with each collection that updates the counters.
    struct Marks {
        std::optional<Bytes> used;
        Seconds collections_ended;
        bool operator==(const Marks&) const = default;
    };

    std::optional<Marks> marks_;
    std::optional<std::int64_t> classes_at_collection_;
};

}  // namespace pdstat::hotspot
