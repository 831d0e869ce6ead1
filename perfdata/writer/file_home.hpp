// The file /tmp/hsperfdata_<user>/<pid>, kept by the rules that JVMs follow in the same directory.
#pragma once

#include <sys/types.h>

#include <memory>
#include <string>

#include "perfdata/writer/home.hpp"

namespace perfdata::detail {

/// Where this process's file belongs, going by its effective user at the time of construction.
struct FileLocation {
    FileLocation();

    /// False once the process has become another user. A new user namespace only gives the user another
    /// number.
    [[nodiscard]] bool suits_present_user() const noexcept;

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
