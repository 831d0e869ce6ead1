#pragma once

#include <sys/types.h>

#include <chrono>
#include <string>

#include "perfdata/os/file.hpp"

namespace pdstat::recording {

/// `pdstat record -o -` on another machine, through the user's own ssh. It never asks for a password.
class SshRecorder {
public:
    /// `host` must pass is_host_name(). Throws Error.
    SshRecorder(const std::string& host, std::chrono::nanoseconds interval);
    SshRecorder(const SshRecorder&) = delete;
    SshRecorder& operator=(const SshRecorder&) = delete;
    ~SshRecorder();

    /// A descriptor of the recording, which is a socket: `shutdown` wakes whoever reads it.
    [[nodiscard]] perfdata::os::Descriptor output() const;

    /// The last line that ssh, or the command, has written to standard error, if any.
    [[nodiscard]] std::string last_words() const;

private:
    pid_t pid_ = 0;
    perfdata::os::Descriptor output_, errors_;
};

}  // namespace pdstat::recording
