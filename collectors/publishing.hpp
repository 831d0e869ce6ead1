// Counters that show a reading which the collectors take at the start of each tick. One reading for all
// related counters is what makes each total equal the sum of its parts. It must outlive the region's ticks.
#pragma once

#include <perfdata/name_space.hpp>

#include <chrono>
#include <cstdint>
#include <string_view>

namespace perfdata::detail {

inline void publish_reading(const NameSpace& names, std::string_view name, Units units,
                            Variability variability, const std::int64_t& reading) {
    names.sampled(name, units, variability, [&reading] { return reading; });
}

inline void publish_time(const NameSpace& names, std::string_view name, Variability variability,
                         const std::chrono::nanoseconds& reading) {
    names.sampled(name, Units::ticks, variability, [&reading] { return reading.count(); });
}

inline void publish_total(const NameSpace& names, std::string_view name, const std::int64_t& events) {
    publish_reading(names, name, Units::events, Variability::monotonic, events);
}

inline void publish_total(const NameSpace& names, std::string_view name,
                          const std::chrono::nanoseconds& time) {
    publish_time(names, name, Variability::monotonic, time);
}

}  // namespace perfdata::detail
