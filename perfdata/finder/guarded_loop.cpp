#include "perfdata/finder/guarded_loop.hpp"

#include <algorithm>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>

#include "perfdata/os/signals.hpp"

namespace perfdata::finder {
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

/// False at the limit of threads, which a JVM that leaks them may well have reached for us.
bool add_worker(const std::shared_ptr<Loop>& loop) try {
    const os::SignalsBlocked blocked;
    std::thread{[loop] { loop->work(); }}.detach();
    return true;
} catch (const std::system_error&) {
    return false;
}

}  // namespace

std::size_t threads_for(std::size_t count) {
    const std::size_t useful = std::min<std::size_t>(count / 48, 4);
    return useful <= 1 ? 1 : std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, useful);
}

std::vector<std::size_t> guarded_loop(std::size_t count, std::chrono::milliseconds limit,
                                      std::function<void(std::size_t)> step) {
    const auto loop = std::make_shared<Loop>();
    loop->count = count;
    loop->step = std::move(step);
    std::size_t workers = 0;
    for (const std::size_t wanted = threads_for(count); workers < wanted && add_worker(loop);) {
        ++workers;
    }
    if (workers == 0) {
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
        } else if (loop->next < count && loop->running.size() == workers) {
            workers += add_worker(loop) ? 1U : 0U;
        } else if (idle += slow_step; loop->next == count && idle >= limit) {
            break;
        }
    }

    return loop->running;
}

}  // namespace perfdata::finder
