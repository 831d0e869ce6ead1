#include "jstat_like/common/sampling.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "jstat_like/common/output.hpp"
#include "perfdata/os/file.hpp"

namespace pdstat {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using perfdata::Freshness;

/// Says each thing once, when it begins.
class Warnings {
public:
    void check(const perfdata::Snapshot& snapshot) {
        const Freshness before = std::exchange(freshness_, snapshot.freshness());
        if (freshness_ != before && freshness_ != Freshness::current) {
            report(
                freshness_ == Freshness::stalled
                    ? "warning: the publisher has stalled, so these values are stale; is the process stopped?"
                    : "warning: the publisher stalled or died in the middle of a tick, so these values may "
                      "be "
                      "torn and stale");
        }
        if (snapshot.overflow_bytes() > 0 && !std::exchange(overflowed_, true)) {
            report(fmt::format(
                "warning: region overflow: {} bytes of counters did not fit and are missing; make "
                "the region larger (-XX:PerfDataMemorySize for a JVM)",
                snapshot.overflow_bytes()));
        }
    }

private:
    Freshness freshness_ = Freshness::current;
    bool overflowed_ = false;
};

/// Sleeps between samples, waking early for the end of the process or of the pipe.
class Pacer {
public:
    /// A single sample is spared the clock, whose first use costs two page faults.
    Pacer(const Schedule& schedule, std::optional<pid_t> pid)
        : interval_{schedule.interval},
          pid_{pid},
          first_{schedule.count == 1 ? Clock::time_point{} : Clock::now()} {}

    void wait() {
        if (const auto pid = std::exchange(pid_, std::nullopt)) {
            // Without it (before Linux 5.3), the next sample finds that the process has ended.
            process_ = perfdata::os::Descriptor{static_cast<int>(::syscall(SYS_pidfd_open, *pid, 0))};
        }
        const auto now = Clock::now();
        const auto due = interval_ > 0s ? now + interval_ - (now - first_) % interval_ : now;
        while (!sleep_for(std::max<std::chrono::nanoseconds>(due - Clock::now(), 0s))) {
        }
    }

private:
    /// False if a signal cut it short.
    bool sleep_for(std::chrono::nanoseconds time) {
        std::array events{pollfd{.fd = STDOUT_FILENO, .events = 0, .revents = 0},
                          pollfd{.fd = process_.get(), .events = POLLIN, .revents = 0}};
        const timespec timeout{.tv_sec = time / 1s, .tv_nsec = (time % 1s).count()};
        const int ready = ::ppoll(events.data(), events.size(), &timeout, nullptr);
        if (events[0].revents != 0) {
            throw OutputClosed{};
        }
        return ready >= 0 || errno != EINTR;
    }

    std::chrono::nanoseconds interval_;
    std::optional<pid_t> pid_;
    Clock::time_point first_;
    perfdata::os::Descriptor process_;
};

/// Null, having said why, if the target is no more.
const perfdata::Snapshot* sample_again(perfdata::Reader& reader) {
    try {
        return &reader.sample();
    } catch (const perfdata::Error& error) {
        if (error.code() != perfdata::Errc::no_such_process && error.code() != perfdata::Errc::no_region) {
            throw;
        }
        report(error.what());
        return nullptr;
    }
}

}  // namespace

void sample_on_schedule(perfdata::Reader& reader, const Schedule& schedule,
                        const std::function<void(const perfdata::Snapshot&)>& use) {
    const perfdata::Snapshot* snapshot = &reader.sample();
    Pacer pacer{schedule, reader.pid()};
    Warnings warnings;
    for (std::int64_t taken = 1; snapshot != nullptr; ++taken) {
        warnings.check(*snapshot);
        use(*snapshot);
        if (taken == schedule.count) {
            return;
        }
        pacer.wait();
        snapshot = sample_again(reader);
    }
}

}  // namespace pdstat
