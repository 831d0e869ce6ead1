// Counters as the JDK's tools list them.
#pragma once

#include <perfdata/snapshot.hpp>

#include <span>
#include <string>

#include "jstat_like/common/json.hpp"

namespace pdstat {

/// A line of `name=123` or `name="text"` for each, followed by its attributes if `verbose`.
[[nodiscard]] std::string counter_lines(std::span<const perfdata::Entry> counters, bool verbose);

/// A member for each.
[[nodiscard]] JsonObject counters_object(std::span<const perfdata::Entry> counters);

}  // namespace pdstat
