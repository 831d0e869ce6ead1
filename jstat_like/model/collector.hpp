#pragma once

#include <array>
#include <cstdint>
#include <perfdata/snapshot.hpp>
#include <string_view>

#include "perfdata/format/names.hpp"

namespace pdstat {

/// A family of HotSpot's collectors, whose members name their threads and use their counters alike.
enum class Collector : std::uint8_t {
    own_writer,  ///< Not a JVM: a runtime that publishes with this library.
    unknown,
    serial,
    parallel,
    cms,
    g1,
    zgc,
    shenandoah,
    epsilon,
};

/// A collector, and what its management beans call its parts. A name is empty where there is no such part.
struct CollectorTraits {
    Collector family = Collector::unknown;
    std::string_view name{};
    std::string_view eden{};
    std::string_view survivor{};
    std::string_view old{};
    /// By the index of the collector's counters.
    std::array<std::string_view, perfdata::names::collectors.size()> collections{};
};

/// The collector that wrote a region, judged by the counters that it made.
[[nodiscard]] const CollectorTraits& identify_collector(const perfdata::Snapshot& snapshot);

}  // namespace pdstat
