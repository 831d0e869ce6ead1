// What the libgc preload asks of every open region of its copy of the library.
#pragma once

#include <chrono>
#include <functional>

namespace perfdata::detail {

/// Has each region run a tick, and waits no longer than `patience` for one that has a thread.
void publish_all_within(std::chrono::milliseconds patience);

/// Runs `call` while the regions' threads do not exist, and then starts them again. Does nothing if
/// there are none.
void call_without_own_threads(const std::function<void()>& call);

}  // namespace perfdata::detail
