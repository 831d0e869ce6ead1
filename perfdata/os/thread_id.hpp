#pragma once

#include <sys/syscall.h>
#include <unistd.h>

namespace perfdata::os {

/// The kernel's id of the calling thread. glibc has `gettid` only from 2.30.
[[nodiscard]] inline pid_t thread_id() noexcept { return static_cast<pid_t>(::syscall(SYS_gettid)); }

}  // namespace perfdata::os
