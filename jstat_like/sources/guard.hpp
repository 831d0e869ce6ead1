// The guard against hanging. Any read of a target can block for ever, as on a FUSE mount that has stopped
// answering, and a blocked thread cannot be interrupted. So another thread watches it.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace pdstat {

/// For how long a read may block.
inline constexpr std::chrono::milliseconds hang_limit{1000};

/// What is said of a process that has blocked a read for that long.
inline constexpr std::string_view hang_message =
    "reading it blocks; check the file systems of its /tmp and root";

/// Several threads finish sooner, but one uses less CPU time in all.
enum class Saving : std::uint8_t { time, cpu };

/// For many targets. Calls `step` with each number below `count`, on a pool of threads, and returns in rising
/// order those whose call has been running for `limit`. The other steps go on past a slow one, on a further
/// thread. The calls given up on are left running, so `step` must own all that it touches. It must not throw.
/// Where no thread can be started, the steps run unguarded on the caller's.
[[nodiscard]] std::vector<std::size_t> guarded_loop(std::size_t count, std::chrono::milliseconds limit,
                                                    std::function<void(std::size_t)> step,
                                                    Saving saving = Saving::time);

/// For the only target of a command, which the main thread reads. If that thread blocks for `hang_limit`
/// while this object lives, the program says so and ends with status 1. Waking up to try again is not
/// blocking.
class HangAlarm {
public:
    /// `target` starts the message.
    [[nodiscard]] explicit HangAlarm(std::string_view target);
    HangAlarm(const HangAlarm&) = delete;
    HangAlarm& operator=(const HangAlarm&) = delete;
    ~HangAlarm();
};

}  // namespace pdstat
