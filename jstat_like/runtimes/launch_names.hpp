// Names a process by how it was started. Arguments may be secrets, so one goes into a name only if it names a
// file.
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

/// The file that the process runs, even if it has been deleted. Empty if we may not know.
[[nodiscard]] std::string executable_path(pid_t pid);

/// The path of the program that a process runs, by the first word of its command line. A process may replace
/// that word by a title that holds its arguments, and only the title's first word is then given.
[[nodiscard]] std::string program_path(pid_t pid, std::span<const std::string> command_line);

/// Where a path that the process might use leads, as the process sees it.
[[nodiscard]] std::string absolute_path(pid_t pid, std::string_view path);

/// The file name of the script among an interpreter's arguments. Empty unless it is a file that exists.
[[nodiscard]] std::string script_name(pid_t pid, std::span<const std::string> arguments);

/// The same for a whole command line, if its program is an interpreter that we know.
[[nodiscard]] std::string interpreted_script(pid_t pid, std::string_view program,
                                             std::span<const std::string> command_line);

}  // namespace pdstat
