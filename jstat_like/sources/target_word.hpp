// The one meaning of TARGET.
#pragma once

#include <perfdata/reader.hpp>

#include <string>
#include <string_view>

#include "jstat_like/common/vmid.hpp"

namespace pdstat {

/// The process or file that a word names: a VMID, a thread's id, a path, `-` for a region on standard input,
/// or the one process whose name or service name is, or else contains, the word. Throws Error.
[[nodiscard]] Vmid resolve_target(std::string_view word);

/// How a message names it.
[[nodiscard]] std::string message_name(const Vmid& target);

}  // namespace pdstat
