// The way to a region when a process's mappings may not be read: from our own /tmp to the process.
#pragma once

#include <sys/types.h>

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "perfdata/finder/location.hpp"

namespace perfdata::finder {

/// The region files in /tmp, listed on first use. Any thread may call open().
class TempFiles {
public:
    /// The file named for `pid`, if we may read it, the process's user owns both it and its directory,
    /// and it is younger than the process.
    [[nodiscard]] std::optional<Access> open(pid_t pid);

private:
    void list();

    std::once_flag listed_;
    std::multimap<pid_t, std::string> directories_;
};

}  // namespace perfdata::finder
