// Opening files that someone else controls. A file is first pinned with O_PATH, which cannot block on a
// FIFO or wake a device, and is opened for reading only once it has been checked.
#pragma once

#include <sys/stat.h>
#include <sys/types.h>

#include <optional>
#include <string>

#include "perfdata/os/file.hpp"

namespace perfdata::os {

/// A file of any type, held but not opened.
struct Pinned {
    Descriptor handle;
    struct stat status;

    /// Opens it for reading, unless it is no regular file. Empty on failure, with `errno` set.
    [[nodiscard]] Descriptor open() const noexcept;
};

/// Pins what `path` leads to. Nothing on failure, with `errno` set.
[[nodiscard]] std::optional<Pinned> pin(const char* path, int flags = 0) noexcept;

/// Pins a file below the directory `root`. No symbolic link leads out of it, and a last one is not followed.
[[nodiscard]] std::optional<Pinned> pin_below(const char* root, const std::string& path);

}  // namespace perfdata::os
