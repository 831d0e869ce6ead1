#pragma once

#include <span>
#include <string>
#include <string_view>

#include "jstat_like/sample/description.hpp"

namespace pdstat::dotnet {

/// Names a process by the assembly that the `dotnet` host was given, or else by its own `program`, which has
/// the assembly's name. Sets the names in `description`, and the path and the arguments in `launch`.
void name_by_entry_assembly(std::string_view program, std::span<const std::string> command_line,
                            Description& description, Launch& launch);

}  // namespace pdstat::dotnet
