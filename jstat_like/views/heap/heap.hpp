#pragma once

#include "jstat_like/views/stream_options.hpp"

namespace pdstat {

/// Runs `pdstat heap`. Throws Error.
void show_heap(const StreamOptions& options);

}  // namespace pdstat
