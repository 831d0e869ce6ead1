#pragma once

#include <perfdata/export.h>
#include <sys/types.h>
#include <perfdata/error.hpp>
#include <perfdata/snapshot.hpp>

#include <memory>
#include <optional>
#include <string>

namespace perfdata {

/// Takes snapshots of one region: a JVM's or this library's, of up to 64 MiB. It never signals, stops or
/// writes to the target. It holds two descriptors, and is for one thread at a time.
class PERFDATA_EXPORT Reader {
public:
    /// Finds the region of a live process, in any container, even if its file is deleted or never existed.
    /// The id of a thread stands for its process. A process is waited for until it is 5 s old.
    /// Throws Error: no_such_process, no_region, permission_denied or limit_exceeded.
    [[nodiscard]] static Reader attach(pid_t pid);

    /// Opens a region file, live or saved. Throws Error if it is no readable, regular file.
    [[nodiscard]] static Reader open(const std::string& path);

    Reader(Reader&& other) noexcept;
    Reader& operator=(Reader&& other) noexcept;
    ~Reader();

    /// Copies the region. The result, and every view into it, is valid until the next call.
    ///
    /// Waits up to 5 s for a program that is starting, also after an `exec`, and up to 2 s for a running
    /// publisher to finish a tick or to rebuild its file. Throws Error: no_such_process once the process has
    /// ended, even as a zombie or with its pid reused; no_region if it lives on without counters; bad_region
    /// for damaged bytes.
    const Snapshot& sample();

    /// The attached process. Nothing for a file.
    [[nodiscard]] std::optional<pid_t> pid() const noexcept;

private:
    struct State;
    explicit Reader(std::unique_ptr<State> state) noexcept;

    std::unique_ptr<State> state_;
};

}  // namespace perfdata
