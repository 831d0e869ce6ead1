#pragma once

#include "jstat_like/counters/jstat/arguments.hpp"

namespace pdstat::jstat {

/// Whether `-WORD` is one of the built-in tables or modes.
[[nodiscard]] bool is_mode_name(std::string_view word);

/// Does what jstat does, in every mode but `help` and `version`. Throws Error.
void run(const Arguments& arguments);

}  // namespace pdstat::jstat
