#pragma once

#include <perfdata/snapshot.hpp>

#include <array>
#include <span>

#include "perfdata/reader/decode.hpp"

namespace perfdata::reader {

/// The counters that are in no region, and that the JDK's tools make up from the prologue. The snapshot must
/// come from a sample that succeeded.
[[nodiscard]] inline std::array<Entry, 6> prologue_entries(const Snapshot& snapshot) {
    const auto prologue =
        load_prologue({reinterpret_cast<const char*>(snapshot.bytes().data()), snapshot.bytes().size()});
    const auto entry = [](std::string_view name, Units units, std::int64_t value) {
        return Entry{.name = name,
                     .units = units,
                     .variability = units == Units::none ? Variability::constant : Variability::monotonic,
                     .supported = false,
                     .integer = value,
                     .text = {}};
    };
    return {entry("sun.perfdata.majorVersion", Units::none, prologue.major_version),
            entry("sun.perfdata.minorVersion", Units::none, prologue.minor_version),
            entry("sun.perfdata.size", Units::bytes, static_cast<std::int64_t>(snapshot.capacity())),
            entry("sun.perfdata.used", Units::bytes, prologue.used_bytes),
            entry("sun.perfdata.overflow", Units::bytes, prologue.overflow_bytes),
            entry("sun.perfdata.timestamp", Units::ticks, prologue.last_added)};
}

}  // namespace perfdata::reader
