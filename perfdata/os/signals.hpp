#pragma once

#include <pthread.h>

#include <csignal>

namespace perfdata::os {

/// For its lifetime, this thread takes no signal. Threads that it starts meanwhile never do.
class SignalsBlocked {
public:
    [[nodiscard]] SignalsBlocked() noexcept {
        sigset_t all;
        ::sigfillset(&all);
        ::pthread_sigmask(SIG_SETMASK, &all, &before_);
    }
    SignalsBlocked(const SignalsBlocked&) = delete;
    SignalsBlocked& operator=(const SignalsBlocked&) = delete;
    ~SignalsBlocked() { ::pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

    /// The signals that were blocked before.
    [[nodiscard]] const sigset_t& before() const noexcept { return before_; }

private:
    sigset_t before_{};
};

}  // namespace perfdata::os
