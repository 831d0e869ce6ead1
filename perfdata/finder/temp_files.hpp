// Finds a region by its file's name in our own /tmp, for a process whose mappings we may not read.
#pragma once

#include <sys/types.h>

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "perfdata/finder/location.hpp"
#include "perfdata/format/layout.hpp"

namespace perfdata::finder {

/// The region files below a temporary directory, listed on first use. Any thread may call its functions.
class TempFiles {
public:
    TempFiles() = default;
    explicit TempFiles(std::string temp) : temp_{std::move(temp)} {}

    /// The file named for `pid`, if we may read it, the process's user owns both it and its directory,
    /// and it is younger than the process.
    [[nodiscard]] std::optional<Access> open(pid_t pid);

    /// The path of a file that is named for `pid` and that we may read, whoever wrote it.
    [[nodiscard]] std::optional<std::string> readable_path(pid_t pid);

private:
    void list();

    std::string temp_{format::temp_directory};
    std::once_flag listed_;
    std::multimap<pid_t, std::string> directories_;
};

}  // namespace perfdata::finder
