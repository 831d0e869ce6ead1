// A loop whose steps may block for ever.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <vector>

namespace perfdata::finder {

/// Among how many threads to share that many steps. A thread costs as much to start as several do to run.
[[nodiscard]] std::size_t threads_for(std::size_t count);

/// Calls `step` with each number below `count`, on other threads, and returns in rising order those whose
/// call has been running for `limit`. The other steps go on past a slow one, on a further thread. The calls
/// given up on are left running, so `step` must own all that it touches. It must not throw.
/// Where no thread can be started, the steps run unguarded on the caller's.
[[nodiscard]] std::vector<std::size_t> guarded_loop(std::size_t count, std::chrono::milliseconds limit,
                                                    std::function<void(std::size_t)> step);

}  // namespace perfdata::finder
