// Names from the way in which a process was started. None of them holds an argument that is not a file's
// name.
#pragma once

#include <sys/types.h>

#include <span>
#include <string>
#include <string_view>

#include "jstat_like/runtimes/counters.hpp"
#include "jstat_like/sample/description.hpp"

namespace pdstat {

/// The last part of a path, whether or not a slash ends it.
[[nodiscard]] std::string_view file_name_of(std::string_view path);

/// Sets all of `launch` but its command line as the JDK's tools read it from a region.
void read_launch_counters(const Counters& counters, Launch& launch);

/// Takes `main` for the start of the region's command, and the rest for the arguments.
void split_command(const Counters& counters, std::string_view main, Launch& launch);

/// The path of the program that a process runs, by the first word of its command line. A process may make
/// that a title, with its arguments in it; only the title's first word is then given.
[[nodiscard]] std::string program_path(pid_t pid, std::span<const std::string> command_line);

/// Where a path that the process might use leads, as the process sees it.
[[nodiscard]] std::string absolute_path(pid_t pid, std::string_view path);

/// The file name of the script among an interpreter's arguments. Empty unless it is a file that exists.
[[nodiscard]] std::string script_name(pid_t pid, std::span<const std::string> arguments);

/// The same for a whole command line, if its program is an interpreter that we know.
[[nodiscard]] std::string interpreted_script(pid_t pid, std::string_view program,
                                             std::span<const std::string> command_line);

}  // namespace pdstat
