#pragma once

#include <pthread.h>

#include <cerrno>

namespace perfdata::detail {

/// Spans a call from the host: the thread cannot be cancelled meanwhile, and gets its `errno` back.
class HostCall {
public:
    [[nodiscard]] HostCall() noexcept : errno_{errno} {
        ::pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state_);
    }
    HostCall(const HostCall&) = delete;
    HostCall& operator=(const HostCall&) = delete;
    ~HostCall() {
        ::pthread_setcancelstate(cancel_state_, nullptr);
        errno = errno_;
    }

private:
    int cancel_state_ = 0;
    int errno_;
};

}  // namespace perfdata::detail
