#pragma once

#include <pthread.h>

#include <atomic>

namespace perfdata::os {

/// Calls a function on each thread that asked for it, as that thread exits. Unlike a `thread_local`
/// destructor, asking need not allocate. Meant for static storage: once destroyed, it refuses.
class ThreadExitHook {
public:
    explicit ThreadExitHook(void (*on_exit)(void*)) noexcept
        : usable_{::pthread_key_create(&key_, on_exit) == 0} {}
    ThreadExitHook(const ThreadExitHook&) = delete;
    ThreadExitHook& operator=(const ThreadExitHook&) = delete;
    ~ThreadExitHook() {
        if (usable_.exchange(false)) {
            ::pthread_key_delete(key_);
        }
    }

    /// Whether arm() is certain not to allocate. glibc keeps a thread's first 32 keys in the thread itself.
    [[nodiscard]] bool never_allocates() const noexcept { return key_ < 32; }

    /// Has the function called with `argument`, which is not null, when this thread exits. False if refused.
    bool arm(void* argument) const noexcept {  // NOLINT(modernize-use-nodiscard): few callers can act on it
        return usable_.load(std::memory_order_relaxed) && ::pthread_setspecific(key_, argument) == 0;
    }

private:
    pthread_key_t key_{};
    std::atomic<bool> usable_;
};

}  // namespace perfdata::os
