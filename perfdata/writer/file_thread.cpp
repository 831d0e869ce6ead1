#include "perfdata/writer/file_thread.hpp"

#include <utility>

#include "perfdata/os/thread_id.hpp"
#include "perfdata/writer/own_threads.hpp"

namespace perfdata::detail {
namespace {

/// A sandbox may force the thread to share the host's descriptors. Few hosts reuse so high a number.
constexpr int high_descriptor = 1000;

}  // namespace

FileThread::FileThread() : thread_{[this] { serve(); }} {}

void FileThread::run(const FileJob& job) {
    std::unique_lock lock{mutex_};
    job_ = &job;
    lock.unlock();
    changed_.notify_all();
    lock.lock();
    changed_.wait(lock, [&] { return job_ == nullptr; });
    if (failure_) {
        std::rethrow_exception(std::exchange(failure_, nullptr));
    }
}

pid_t FileThread::end() noexcept {
    if (thread_.joinable()) {
        std::unique_lock lock{mutex_};
        ending_ = true;
        lock.unlock();
        changed_.notify_all();
        thread_.join();
    }
    return id_;
}

void FileThread::serve() noexcept {
    id_ = os::thread_id();
    name_own_thread();
    leave_hosts_descriptors();
    HeldFile held{high_descriptor};
    for (;;) {
        std::unique_lock lock{mutex_};
        changed_.wait(lock, [&] { return job_ != nullptr || ending_; });
        if (ending_) {
            return;
        }
        try {
            (*job_)(held);
        } catch (...) {
            failure_ = std::current_exception();
        }
        job_ = nullptr;
        lock.unlock();
        changed_.notify_all();
    }
}

}  // namespace perfdata::detail
