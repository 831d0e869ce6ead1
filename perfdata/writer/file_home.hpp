// The file /tmp/hsperfdata_<user>/<pid>, kept by the rules that JVMs follow in the same directory.
#pragma once

#include <sys/types.h>

#include <memory>
#include <string>

#include "perfdata/writer/home.hpp"

namespace perfdata::detail {

/// Where this process's file belongs while it runs as `user`.
struct FileLocation {
    explicit FileLocation(uid_t effective_user);

    uid_t user;
    std::string directory;
    std::string name;
    std::string path;
};

/// Makes the file, of zeros, and locks it. Throws std::runtime_error, and then leaves no file behind.
[[nodiscard]] std::unique_ptr<Home> create_file_home(const FileLocation& location, std::size_t size);

/// Removes the files that dead processes have left in the directory. Throws std::runtime_error.
void remove_stale_files(const FileLocation& location);

}  // namespace perfdata::detail
