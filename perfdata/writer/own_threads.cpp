#include "perfdata/writer/own_threads.hpp"

#include <fcntl.h>
#include <fmt/compile.h>
#include <pthread.h>
#include <sched.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <exception>
#include <thread>

#include "perfdata/os/system_calls.hpp"
#include "perfdata/os/text.hpp"
#include "perfdata/os/thread_exit.hpp"
#include "perfdata/os/thread_id.hpp"
#include "perfdata/proc/self.hpp"

namespace perfdata::detail {
namespace {

// A process may hold several regions, or several copies of this library.
constexpr std::size_t max_own_threads = 64;

enum class MainThread { unwatched, running, exited };
constinit std::atomic<MainThread> main_thread{MainThread::unwatched};

proc::ThreadNameBuffer own_name_for(pid_t thread) noexcept {
    proc::ThreadNameBuffer name{};
    fmt::format_to(name.data(), FMT_COMPILE("perfdata/{}"), thread % 1'000'000);
    return name;
}

void close_descriptors_above(int last_kept) noexcept {
    const os::Descriptor listing = os::open_at(AT_FDCWD, "/proc/thread-self/fd", O_RDONLY | O_DIRECTORY);
    if (!listing) {
        for (auto fd = static_cast<int>(::sysconf(_SC_OPEN_MAX)); fd > last_kept; --fd) {
            ::close(fd);
        }
        return;
    }
    os::DirectoryNames names{listing.get()};
    while (const char* name = names.next()) {
        if (const int fd = os::parse_integer<int>(name).value_or(-1); fd > last_kept && fd != listing.get()) {
            ::close(fd);
        }
    }
}

std::size_t count_own_threads() noexcept {
    const os::Descriptor tasks = proc::open_own_tasks();
    proc::ThreadIds threads{tasks.get()};
    std::size_t count = 0;
    while (const auto thread = threads.next()) {
        proc::ThreadNameBuffer buffer;
        count += proc::thread_name(tasks.get(), *thread, buffer) == own_name_for(*thread).data() ? 1U : 0U;
    }
    return count;
}

}  // namespace

void name_own_thread() noexcept {
    ::pthread_setname_np(::pthread_self(), own_name_for(os::thread_id()).data());
}

bool is_own_thread() noexcept {
    proc::ThreadNameBuffer name{};
    ::pthread_getname_np(::pthread_self(), name.data(), name.size());
    return name == own_name_for(os::thread_id());
}

void leave_hosts_descriptors(int last_kept) noexcept {
    // Linux has close_range from 5.9.
    if (::syscall(os::close_range_call, static_cast<unsigned>(last_kept + 1), ~0U, os::close_range_unshare) !=
            0 &&
        ::unshare(CLONE_FILES) == 0) {
        close_descriptors_above(last_kept);
    }
}

void run_apart(const std::function<void()>& work, int last_kept) {
    std::exception_ptr failure;
    std::thread{[&] {
        name_own_thread();
        leave_hosts_descriptors(last_kept);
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

void await_removal(pid_t thread) noexcept {
    while (thread != 0 && ::syscall(SYS_tgkill, ::getpid(), thread, 0) == 0) {
        std::this_thread::sleep_for(std::chrono::microseconds{50});
    }
    // The kernel frees the id just before it stops counting the thread. It holds the process's signal lock
    // for both steps, and this call waits for that lock.
    sigset_t unused;
    ::sigpending(&unused);
}

void watch_main_thread() noexcept {
    static const os::ThreadExitHook hook{[](void* /*unused*/) { main_thread = MainThread::exited; }};
    // The thread that forks becomes the child's main thread.
    [[maybe_unused]] static const int registered =
        ::pthread_atfork(nullptr, nullptr, [] { main_thread = MainThread::unwatched; });
    if (os::thread_id() == ::getpid() && hook.arm(&main_thread)) {
        main_thread = MainThread::running;
    }
}

bool host_has_ended() noexcept {
    const MainThread state = main_thread;
    if (state == MainThread::running ||
        (state == MainThread::unwatched && !proc::own_main_thread_has_exited())) {
        return false;
    }
    const std::size_t threads = proc::own_thread_count();
    bool ended = threads == 0;
    if (!ended && threads <= 1 + max_own_threads) {
        try {
            run_apart([&] {
                const std::size_t ours = count_own_threads();
                // The main thread is listed until the process ends.
                ended = proc::own_thread_count() == ours + 1;
            });
        } catch (const std::exception&) {
            return false;
        }
    }
    return ended;
}

}  // namespace perfdata::detail
