#include "jstat_like/sources/kernel/wait_meter.hpp"

#include <algorithm>
#include <utility>

#include "perfdata/proc/threads.hpp"

namespace pdstat {
namespace {

using namespace std::chrono_literals;

/// For how many updates a thread that has not run is still read each time.
constexpr int updates_to_become_idle = 3;
/// How many idle threads are read at each update, and how many more while CPU time is unaccounted for.
constexpr std::size_t rotation_step = 32;
constexpr std::size_t search_step = 256;

}  // namespace

std::optional<Tally<Seconds>> WaitMeter::update(int tasks, std::span<const pid_t> new_threads,
                                                Seconds process_cpu, Seconds uptime) {
    ++updates_;
    explained_ = {};
    for (const pid_t id : new_threads) {
        threads_[id].idle_updates = 0;
    }
    for (auto thread = threads_.begin(); thread != threads_.end();) {
        thread =
            thread->second.idle_updates < updates_to_become_idle ? read(tasks, thread) : std::next(thread);
    }
    // The clocks are read a moment apart, and a running thread's moves in steps.
    const Seconds used = process_cpu - std::exchange(process_cpu_, process_cpu);
    const Seconds enough = used - 5ms - std::max(used, uptime - std::exchange(uptime_, uptime)) / 50;
    read_in_rotation(tasks, rotation_step, Seconds::max());
    read_in_rotation(tasks, search_step, enough);
    waited_.gaps += explained_ < enough ? 1 : 0;
    return has_statistics_ ? std::optional{waited_} : std::nullopt;
}

WaitMeter::Threads::iterator WaitMeter::read(int tasks, Threads::iterator thread) {
    const auto times = perfdata::proc::thread_times(tasks, thread->first);
    if (!times) {
        return threads_.erase(thread);
    }
    Thread& known = thread->second;
    if (times->ran < known.ran || times->waited < known.waited) {  // its id is another thread's now
        known = {};
    }
    const bool has_run = times->ran > known.ran;
    known.idle_updates = has_run ? 0 : std::min(known.idle_updates + 1, updates_to_become_idle);
    known.read_in_update = updates_;
    explained_ += times->ran - std::exchange(known.ran, times->ran);
    waited_.value += times->waited - std::exchange(known.waited, times->waited);
    has_statistics_ = has_statistics_ || has_run;
    return std::next(thread);
}

void WaitMeter::read_in_rotation(int tasks, std::size_t count, Seconds enough) {
    auto thread = threads_.lower_bound(rotation_at_);
    for (std::size_t unseen = threads_.size(); unseen > 0 && count > 0 && explained_ < enough; --unseen) {
        thread = thread == threads_.end() ? threads_.begin() : thread;
        const bool is_due = thread->second.read_in_update != updates_;
        count -= is_due ? 1 : 0;
        thread = is_due ? read(tasks, thread) : std::next(thread);
    }
    rotation_at_ = thread == threads_.end() ? 0 : thread->first;
}

}  // namespace pdstat
