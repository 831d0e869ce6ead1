#pragma once

#include "jstat_like/views/stream_options.hpp"

namespace pdstat {

/// Runs `pdstat cpu`. Throws Error.
void show_cpu(const StreamOptions& options);

}  // namespace pdstat
