#pragma once

#include <perfdata/export.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <utility>

namespace perfdata {

class NameSpace;

namespace detail {
class Histogram;
}

/// How many values fell into each of some ranges, and their sum. Like a PerfCounter, it is cheap to copy,
/// keeps working after its Region closes, and loses nothing however many threads record.
class PERFDATA_EXPORT PerfHistogram {
public:
    /// Never locks, allocates or calls the kernel. A negative value is ignored.
    void record(std::int64_t value) const noexcept;

private:
    friend NameSpace;
    explicit PerfHistogram(std::shared_ptr<const detail::Histogram> state) noexcept
        : state_{std::move(state)} {}

    std::shared_ptr<const detail::Histogram> state_;
};

/// Records its own lifetime in a histogram of ticks. It must not outlive that handle.
class TimerScope {
public:
    [[nodiscard]] explicit TimerScope(const PerfHistogram& histogram) noexcept : histogram_{histogram} {}
    explicit TimerScope(PerfHistogram&&) = delete;
    TimerScope(const TimerScope&) = delete;
    TimerScope& operator=(const TimerScope&) = delete;
    ~TimerScope() { histogram_.record(std::chrono::nanoseconds{Clock::now() - started_}.count()); }

private:
    using Clock = std::chrono::steady_clock;

    const PerfHistogram& histogram_;
    Clock::time_point started_ = Clock::now();
};

}  // namespace perfdata
