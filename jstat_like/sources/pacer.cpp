#include "jstat_like/sources/pacer.hpp"

#include <poll.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <limits>

#include "jstat_like/common/output.hpp"
#include "jstat_like/sources/frame_source.hpp"
#include "perfdata/os/system_calls.hpp"

namespace pdstat {

using namespace std::chrono_literals;

perfdata::os::Descriptor catch_ending_signals() {
    sigset_t signals;
    ::sigemptyset(&signals);
    ::sigaddset(&signals, SIGINT);
    ::sigaddset(&signals, SIGTERM);
    ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    return perfdata::os::Descriptor{::signalfd(-1, &signals, SFD_CLOEXEC)};
}

perfdata::os::Descriptor watch_for_end(pid_t pid) {
    return perfdata::os::Descriptor{static_cast<int>(::syscall(perfdata::os::pidfd_open_call, pid, 0))};
}

Pacer::Pacer(const Schedule& schedule)
    : schedule_{schedule},
      // A single sample is spared the clock, whose first use costs two page faults.
      grid_{schedule.count == 1 ? Clock::time_point{} : Clock::now(), schedule.interval},
      signals_{schedule.ends_on_signal ? catch_ending_signals() : perfdata::os::Descriptor{}},
      samples_left_{schedule.count.value_or(std::numeric_limits<std::int64_t>::max()) - 1} {}

bool Pacer::wait(int end_descriptor, const Chore& chore) {
    if (samples_left_-- <= 0) {
        return false;
    }
    auto due = grid_.after(Clock::now());
    if (schedule_.duration && due >= grid_.first + *schedule_.duration) {
        due = grid_.first + *schedule_.duration;
        samples_left_ = 0;
    }
    while (sleep_until(chore ? std::min(due, chore()) : due, end_descriptor) && Clock::now() < due) {
    }
    return true;
}

bool Pacer::sleep_until(Clock::time_point time, int end_descriptor) {
    std::array events{pollfd{.fd = STDOUT_FILENO, .events = 0, .revents = 0},
                      pollfd{.fd = end_descriptor, .events = POLLIN, .revents = 0},
                      pollfd{.fd = signals_.get(), .events = POLLIN, .revents = 0}};
    const auto left = std::max<std::chrono::nanoseconds>(time - Clock::now(), 0s);
    const timespec timeout{.tv_sec = left / 1s, .tv_nsec = (left % 1s).count()};
    const int ready = ::ppoll(events.data(), events.size(), &timeout, nullptr);
    if (events[0].revents != 0) {
        throw OutputClosed{};
    }
    samples_left_ = events[2].revents != 0 ? 0 : samples_left_;
    return ready <= 0;
}

void FrameSource::play(const Schedule& schedule, const std::function<bool(const Frame&)>& use) {
    std::optional<Frame> frame = read();
    Pacer pacer{schedule};
    while (frame && use(*frame) && !has_ended() &&
           pacer.wait(schedule.count == 1 ? -1 : end_descriptor(), [this] { return follow(); })) {
        frame = read();
    }
}

}  // namespace pdstat
