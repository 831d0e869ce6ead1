// What the word TARGET means, which is the same for every command.
#pragma once

#include <perfdata/reader.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "jstat_like/common/vmid.hpp"
#include "jstat_like/sample/sample.hpp"

namespace pdstat {

/// The process or file that a word names: a VMID, a thread's id, a path, `-` for a region on standard input,
/// or the one process whose name or service name is, or else contains, the word. Throws Error.
[[nodiscard]] Vmid resolve_target(std::string_view word);

enum class NameMatch : std::uint8_t { none, part, whole };

/// How well a word fits the best of a process's names.
[[nodiscard]] NameMatch match_name(const Sample& sample, std::string_view word);

/// What a message about a process's end goes on to say of an OOM kill.
[[nodiscard]] std::string_view oom_remark(std::optional<bool> oom_killed);

/// How a message names the target.
[[nodiscard]] std::string message_name(const Vmid& target);

}  // namespace pdstat
