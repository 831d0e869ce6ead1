#include "collectors/named_threads.hpp"

#include <perfdata/error.hpp>

#include <algorithm>
#include <utility>

#include "perfdata/os/cpu_clock.hpp"
#include "perfdata/proc/self.hpp"
#include "perfdata/writer/host_call.hpp"
#include "perfdata/writer/own_threads.hpp"
#include "perfdata/writer/process_state.hpp"

namespace perfdata::detail {
namespace {

constexpr std::chrono::seconds longest_search_interval{5};

// In a host with many threads that come and go, searches take at most this part of a core.
constexpr int search_cost_divisor = 200;

}  // namespace

void NamedThreads::add(std::string_view prefix, std::function<void(pid_t)> found) {
    if (prefix.empty() || prefix.size() >= proc::ThreadNameBuffer{}.size()) {
        throw Error{Errc::invalid_argument,
                    "the start of a thread's name must be 1 to 15 bytes, since the kernel keeps no more"};
    }
    const HostCall call;
    proc::for_own_threads_named(prefix, found);
    const auto lock = lock_writer();
    rules_.push_back({std::string{prefix}, std::move(found)});
    has_rules_ = true;
}

void NamedThreads::prepare_tick() {
    if (!has_rules_) {
        return;
    }
    const Clock::time_point now = Clock::now();
    if (const std::size_t count = proc::own_thread_count(); std::exchange(thread_count_, count) != count) {
        changed_ = due_ = now;
    }
    if (now < due_ || now < affordable_) {
        return;
    }
    due_ = now + std::min<Clock::duration>(now - changed_, longest_search_interval);
    const auto timed_search = [&] {
        const auto cpu_time = [] { return os::own_cpu_time().value_or(std::chrono::nanoseconds{}); };
        const std::chrono::nanoseconds before = cpu_time();
        search();
        affordable_ = now + (cpu_time() - before) * search_cost_divisor;
    };
    // A tick that the host runs by hand must start no thread, and may use the host's descriptors.
    if (is_own_thread()) {
        run_apart(timed_search);
    } else {
        timed_search();
    }
}

void NamedThreads::search() const {
    auto lock = lock_writer();
    const std::vector<Rule> rules = rules_;
    lock.unlock();
    for (const Rule& rule : rules) {
        proc::for_own_threads_named(rule.prefix, rule.found);
    }
}

}  // namespace perfdata::detail
