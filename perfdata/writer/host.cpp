#include "perfdata/writer/host.hpp"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <exception>
#include <thread>

#include "perfdata/proc/self.hpp"

namespace perfdata::detail {
namespace {

// CLOSE_RANGE_UNSHARE, which older C libraries do not declare.
constexpr unsigned unshare_flag = 1U << 1;

// A process may hold several regions, or several copies of this library.
constexpr std::size_t max_own_threads = 8;

}  // namespace

HostCall::HostCall() noexcept : errno_{errno} {
    ::pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state_);
}

HostCall::~HostCall() {
    ::pthread_setcancelstate(cancel_state_, nullptr);
    errno = errno_;
}

void run_with(Descriptors descriptors, const std::function<void()>& work, int last_copied) {
    if (descriptors == Descriptors::shared) {
        work();
        return;
    }
    std::exception_ptr failure;
    std::thread{[&] {
        ::syscall(SYS_close_range, static_cast<unsigned>(last_copied + 1), ~0U, unshare_flag);
        try {
            work();
        } catch (...) {
            failure = std::current_exception();
        }
    }}.join();
    if (failure) {
        std::rethrow_exception(failure);
    }
}

bool host_has_ended() noexcept {
    if (!proc::own_main_thread_has_exited() || proc::own_thread_count() > 1 + max_own_threads) {
        return false;
    }
    bool ended = false;
    try {
        run_with(Descriptors::separate, [&] {
            std::size_t ours = 0;
            proc::for_own_threads_named(own_thread_name, [&](pid_t thread) { ours += thread != ::getpid(); });
            // The main thread is listed until the process ends.
            ended = proc::own_thread_count() == ours + 1;
        });
    } catch (const std::exception&) {
        return false;
    }
    return ended;
}

}  // namespace perfdata::detail
