#pragma once

#include <cstdint>

#include "jstat_like/counters/jstat/arguments.hpp"

namespace pdstat::jstat {

/// The name of the program, or of the link through which it was started.
enum class CalledAs : std::uint8_t { pdstat, jstat };

/// Whether `-WORD` is one of the built-in tables or modes.
[[nodiscard]] bool is_mode_name(std::string_view word);

/// Does what jstat does, in every mode but `help` and `version`. Throws Error.
void run(const Arguments& arguments, CalledAs called_as);

}  // namespace pdstat::jstat
