#pragma once

#include "jstat_like/views/stream_options.hpp"

namespace pdstat {

/// Runs `pdstat pauses`. Throws Error.
void show_pauses(const StreamOptions& options);

}  // namespace pdstat
