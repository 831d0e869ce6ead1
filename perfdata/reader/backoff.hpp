#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

namespace perfdata::reader {

/// Spaces out the retries of something that another process must finish first.
class Backoff {
public:
    /// Lets others run, for longer each time. False, at once, when `patience` has passed since the first
    /// call.
    [[nodiscard]] bool wait(std::chrono::nanoseconds patience) {
        using namespace std::chrono_literals;
        const auto now = std::chrono::steady_clock::now();
        if (waits_++ == 0) {
            began_ = now;
        }
        if (now - began_ >= patience) {
            return false;
        }
        // Uneven steps, so that the retries cannot keep time with a periodic writer.
        std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>((now - began_) / 8, 5ms) +
                                    waits_ % 7 * 13us);
        return true;
    }

private:
    std::chrono::steady_clock::time_point began_;
    int waits_ = 0;
};

}  // namespace perfdata::reader
