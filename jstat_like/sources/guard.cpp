#include "jstat_like/sources/guard.hpp"

#include <sys/timerfd.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include "jstat_like/common/output.hpp"
#include "perfdata/os/cpu_clock.hpp"
#include "perfdata/os/file.hpp"
#include "perfdata/os/signals.hpp"
#include "perfdata/proc/process.hpp"

namespace pdstat {
namespace {

/// How long one step may hold up the rest.
constexpr std::chrono::milliseconds slow_step{20};

struct Loop {
    std::size_t count = 0;
    std::function<void(std::size_t)> step;

    std::mutex mutex;
    std::condition_variable finished;
    std::size_t next = 0;
    std::vector<std::size_t> running;

    [[nodiscard]] bool is_finished() const { return next == count && running.empty(); }

    void work() {
        std::unique_lock lock{mutex};
        while (next < count) {
            const std::size_t mine = running.emplace_back(next++);
            lock.unlock();
            step(mine);
            lock.lock();
            std::erase(running, mine);
        }
        lock.unlock();
        finished.notify_one();
    }
};

/// False if the limit of threads has been reached, as it may be when the same user's JVM leaks them.
bool add_worker(const std::shared_ptr<Loop>& loop, std::vector<std::thread>& workers) try {
    const perfdata::os::SignalsBlocked blocked;
    workers.emplace_back([loop] { loop->work(); });
    return true;
} catch (const std::system_error&) {
    return false;
}

/// How many threads should share `count` steps. Starting a thread costs as much as running several steps.
std::size_t threads_for(std::size_t count) {
    const std::size_t useful = std::min<std::size_t>(count / 48, 4);
    return useful <= 1 ? 1 : std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, useful);
}

/// On a crowded machine, a thread can go without a CPU for long although nothing blocks it.
bool is_main_thread_runnable() { return perfdata::proc::read_whole("/proc/self/stat").contains(") R "); }

/// The thread behind every HangAlarm. It sleeps on a timer that runs only while there is one.
class Watchdog {
public:
    Watchdog() {
        try {
            const perfdata::os::SignalsBlocked blocked;
            std::thread{[this, clock = perfdata::os::own_cpu_clock()] { watch(clock); }}.detach();
        } catch (const std::system_error&) {
            timer_ = {};  // at the limit of threads, an unguarded reading is better than none
        }
    }

    void start(std::string_view target) {
        const std::scoped_lock lock{mutex_};
        target_ = target;
        set_timer(look_period);
    }

    void stop() { set_timer({}); }

private:
    static constexpr std::chrono::nanoseconds look_period = hang_limit / 5;

    void set_timer(std::chrono::nanoseconds period) const {
        const timespec time{.tv_sec = 0, .tv_nsec = period.count()};
        const itimerspec setting{.it_interval = time, .it_value = time};
        ::timerfd_settime(timer_.get(), 0, &setting, nullptr);
    }

    /// A blocked thread uses no CPU, so this looks at the reader's CPU clock on each expiry of the timer. It
    /// counts looks and not wall time, so that stopping the whole program does not pass for a hang.
    void watch(clockid_t reader_clock) {
        std::optional<std::chrono::nanoseconds> used;
        std::chrono::nanoseconds blocked{};
        for (std::uint64_t expirations = 0; ::read(timer_.get(), &expirations, sizeof expirations) > 0;) {
            const auto now = perfdata::os::read_cpu_clock(reader_clock);
            const bool has_run = !now || std::exchange(used, now) != now;
            blocked =
                has_run || is_main_thread_runnable() ? std::chrono::nanoseconds{} : blocked + look_period;
            if (blocked >= hang_limit) {
                const std::scoped_lock lock{mutex_};
                report(target_ + ": " + std::string{hang_message});
                // The kernel may keep a blocked thread for ever, and whoever reads our output need not wait.
                ::close(STDOUT_FILENO);
                ::close(STDERR_FILENO);
                std::_Exit(EXIT_FAILURE);
            }
        }
    }

    perfdata::os::Descriptor timer_{::timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)};
    std::mutex mutex_;
    std::string target_;
};

Watchdog& watchdog() {
    static auto* const only = new Watchdog;  // its thread outlives main()
    return *only;
}

}  // namespace

HangAlarm::HangAlarm(std::string_view target) { watchdog().start(target); }

HangAlarm::~HangAlarm() { watchdog().stop(); }

std::vector<std::size_t> guarded_loop(std::size_t count, std::chrono::milliseconds limit,
                                      std::function<void(std::size_t)> step, Saving saving) {
    const auto loop = std::make_shared<Loop>();
    loop->count = count;
    loop->step = std::move(step);
    std::vector<std::thread> workers;
    for (const std::size_t wanted = saving == Saving::time ? threads_for(count) : 1;
         workers.size() < wanted && add_worker(loop, workers);) {
    }
    if (workers.empty()) {
        loop->work();
    }

    std::unique_lock lock{loop->mutex};
    std::size_t seen = 0;
    // Counted in waits, so that time for which we were all stopped or throttled is not held against a step.
    std::chrono::milliseconds idle{0};
    while (!loop->finished.wait_for(lock, slow_step, [&] { return loop->is_finished(); })) {
        if (loop->next != seen) {
            seen = loop->next;
            idle = {};
        } else if (loop->next < count && loop->running.size() == workers.size()) {
            add_worker(loop, workers);
        } else if (idle += slow_step; loop->next == count && idle >= limit) {
            break;
        }
    }

    std::vector<std::size_t> stuck = loop->running;
    lock.unlock();
    // A worker that lingered into the next loop would need a stack of its own, which the C library keeps.
    for (std::thread& worker : workers) {
        stuck.empty() ? worker.join() : worker.detach();
    }
    return stuck;
}

}  // namespace pdstat
