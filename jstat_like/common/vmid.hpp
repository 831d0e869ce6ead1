// jstat's names for a target.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace pdstat {

/// The help text of a command's TARGET.
inline constexpr const char* target_help =
    "A pid, a file: URI, a path, or a unique part of a process's name or service name";

/// A pid or a path.
using Vmid = std::variant<pid_t, std::string>;

/// Nothing if the word is no VMID. Throws Error for one that is remote, zero, or a malformed `file:` URI.
[[nodiscard]] std::optional<Vmid> parse_vmid(std::string_view word);

}  // namespace pdstat
