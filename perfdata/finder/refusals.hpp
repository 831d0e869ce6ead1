// The reasons why a process gives no region, each with what the user can do about it.
#pragma once

#include <sys/types.h>
#include <perfdata/error.hpp>

namespace perfdata::finder {

[[nodiscard]] Error no_such_process();

/// For a pid that `/proc` does not show, whether it is free or hidden from us.
[[nodiscard]] Error unseen_process(pid_t pid);

/// For a process whose mappings we may not read, and for which we found no file.
[[nodiscard]] Error closed_to_us(pid_t pid);

[[nodiscard]] Error no_counters();

}  // namespace perfdata::finder
