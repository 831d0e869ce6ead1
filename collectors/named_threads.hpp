#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace perfdata::detail {

/// Finds this process's threads by the starts of their names, now and as they come.
///
/// A search opens a file for each thread, so ticks search only when the number of threads has changed. A
/// thread may be named late, or start as another ends, so they also search at intervals that grow after a
/// change.
class NamedThreads {
public:
    /// Calls `found` with the id of each thread that matches, at every search. Throws Error for a bad prefix.
    void add(std::string_view prefix, std::function<void(pid_t)> found);

    void prepare_tick();
    void enter_child() noexcept { thread_count_ = 0; }

private:
    using Clock = std::chrono::steady_clock;

    struct Rule {
        std::string prefix;
        std::function<void(pid_t)> found;
    };

    void search() const;

    std::vector<Rule> rules_;  // guarded by the writer's lock
    std::atomic<bool> has_rules_{false};

    // Only ticks use what follows.
    std::size_t thread_count_ = 0;
    Clock::time_point changed_;     // when the number of threads last changed
    Clock::time_point due_;         // when the next search is wanted
    Clock::time_point affordable_;  // when the cost of the last search allows another
};

}  // namespace perfdata::detail
