// Finds a process's region, trying each way in turn.
#pragma once

#include <sys/types.h>

#include <optional>

#include "perfdata/finder/location.hpp"
#include "perfdata/finder/temp_files.hpp"

namespace perfdata::finder {

struct Finding {
    std::optional<Access> access;  ///< Nothing for a process that has no region, or has gone.
    bool denied = false;           ///< We may not look into the process, so it may have a region after all.
};

/// Takes a few system calls to reject an unrelated process. Throws Error for a JVM without a region, and for
/// a region that is out of reach. Blocks for as long as the process's memory map or its /tmp does.
[[nodiscard]] Finding search(pid_t pid, TempFiles& temp_files);

}  // namespace perfdata::finder
