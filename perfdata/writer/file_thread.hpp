#pragma once

#include <sys/types.h>

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "perfdata/writer/held_file.hpp"

namespace perfdata::detail {

/// Work on the file system, given the place where its thread keeps the region's file open.
using FileJob = std::function<void(HeldFile&)>;

/// A thread for all work on a region's file. It shares no descriptor with the host, so the host cannot close
/// one under it. Nor does it keep the host's output open when a frozen file system holds it past `exit`.
class FileThread {
public:
    /// The thread inherits the caller's signal mask. Throws std::system_error.
    FileThread();
    FileThread(const FileThread&) = delete;
    FileThread& operator=(const FileThread&) = delete;
    ~FileThread() { end(); }

    /// Waits for `job`, and passes on what it throws. For one caller at a time.
    void run(const FileJob& job);

    /// Joins the thread, and returns the id that it had.
    pid_t end() noexcept;

private:
    void serve() noexcept;

    std::mutex mutex_;
    std::condition_variable changed_;
    const FileJob* job_ = nullptr;
    std::exception_ptr failure_;
    bool ending_ = false;
    pid_t id_ = 0;
    std::thread thread_;
};

}  // namespace perfdata::detail
