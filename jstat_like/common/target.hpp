// From the word that names a target to a Reader.
#pragma once

#include <perfdata/reader.hpp>

#include <string_view>

namespace pdstat {

/// The help text of a subcommand's TARGET.
inline constexpr const char* target_help = "A pid, a file: URI, a path, or a unique part of a process's name";

/// Opens one of jstat's local VMIDs: a pid in any of its forms, or a `file:` URI. Throws Error.
[[nodiscard]] perfdata::Reader open_vmid(std::string_view word);

/// Opens a VMID, a path, or the one process whose name is, or else contains, `word`. Throws Error.
[[nodiscard]] perfdata::Reader open_target(std::string_view word);

}  // namespace pdstat
