// Keeping our work apart from the host's descriptors and lifetime.
#pragma once

#include <functional>

namespace perfdata::detail {

/// The name of each thread that the library starts.
inline constexpr const char* own_thread_name = "perfdata";

/// Spans a call from the host: the thread cannot be cancelled meanwhile, and gets its `errno` back.
class HostCall {
public:
    [[nodiscard]] HostCall() noexcept;
    HostCall(const HostCall&) = delete;
    HostCall& operator=(const HostCall&) = delete;
    ~HostCall();

private:
    int cancel_state_ = 0;
    int errno_;
};

/// Whose descriptor table a piece of work may use.
enum class Descriptors {
    /// The host's: it called us, so it knows that files are being opened.
    shared,
    /// One of our own: the host may be closing all descriptors and opening others under the same numbers.
    separate,
};

/// Runs `work` and passes on what it throws. A separate table belongs to a short-lived thread and starts
/// with copies of the descriptors up to `last_copied`. Kernels before 5.9 give that thread the host's.
void run_with(Descriptors descriptors, const std::function<void()>& work, int last_copied = -1);

/// Whether the main thread has called `pthread_exit`, and no thread but ours is left.
[[nodiscard]] bool host_has_ended() noexcept;

}  // namespace perfdata::detail
