// A process's name and arguments, cut from `sun.rt.javaCommand` as jps cuts them.
#pragma once

#include <perfdata/snapshot.hpp>

#include <string_view>

namespace pdstat {

/// What jps prints in place of a missing counter.
inline constexpr std::string_view unknown_text = "Unknown";

/// The main class, jar or program in full, as `jps -l` prints it. The view points into the snapshot.
[[nodiscard]] std::string_view long_name(const perfdata::Snapshot& snapshot);

/// The name without its directory or package, as `jps` prints it. It never holds arguments.
[[nodiscard]] std::string_view short_name(const perfdata::Snapshot& snapshot);

/// What follows the name in a command.
[[nodiscard]] std::string_view arguments_of(std::string_view command);

}  // namespace pdstat
