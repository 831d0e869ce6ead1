// Which JVM, and which of its collectors, wrote a region.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "jstat_like/runtimes/counters.hpp"

namespace pdstat::hotspot {

/// Collectors that name their threads and use their counters alike.
enum class GcFamily : std::uint8_t { unknown, serial, parallel, cms, g1, zgc, shenandoah, epsilon };

/// The indexes of the collectors' counters.
enum CollectorIndex : std::uint8_t { young_collector, full_collector, cycle_collector, collector_count };

/// A collector, and what its management beans call its parts. A name is empty where there is no such part.
struct GcTraits {
    GcFamily family = GcFamily::unknown;
    std::string_view name{};
    std::string_view eden{};
    std::string_view survivor{};
    std::string_view old{};
    std::array<std::string_view, collector_count> collections{};
};

struct Jvm {
    /// Such as 8 or 21. Zero if unknown.
    int version = 0;
    GcTraits gc{};

    [[nodiscard]] bool has(GcFamily family) const { return gc.family == family; }

    /// Whether `full_collector` also counts the pauses of concurrent cycles, as in CMS on JDK 8.
    [[nodiscard]] bool counts_cycles_as_full() const { return gc.name == "CMS" && version <= 8; }
};

/// Tells the version and the collector from the counters. A JVM that is starting may not show them yet.
[[nodiscard]] Jvm identify_jvm(const Counters& counters);

/// Whether the counters of the heap's use move between collections. G1 updates them itself. For Serial,
/// Parallel and CMS a thread samples them, up to JDK 24.
[[nodiscard]] bool has_fresh_heap_counters(const Counters& counters, const Jvm& jvm);

}  // namespace pdstat::hotspot
