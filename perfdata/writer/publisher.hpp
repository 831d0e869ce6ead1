#pragma once

#include <perfdata/region.hpp>

#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "perfdata/writer/diagnostics.hpp"
#include "perfdata/writer/gatherer.hpp"
#include "perfdata/writer/home_updater.hpp"

namespace perfdata::detail {

/// Runs the ticks of one region for one process, one at a time: on a thread of its own, and on request.
/// In the child of a fork its locks are in an unknown state, so there only is_inherited() may be called.
class Publisher : public std::enable_shared_from_this<Publisher> {
public:
    using Clock = std::chrono::steady_clock;

    Publisher(std::shared_ptr<const Registry> registry, TickMarks marks, Clock::time_point started,
              const RegionOptions& options);

    /// Starts the thread, which keeps this object alive.
    void start_thread(std::chrono::milliseconds period);

    /// Does nothing once stopped, or when called from a callback.
    void publish() noexcept;

    /// Waits for a tick in progress, for no longer than `patience` if given, and removes the file.
    /// Returns whether this call made sure that no callback is running or will run.
    bool stop(std::optional<Clock::duration> patience) noexcept;

    [[nodiscard]] RegionStatus status() const;
    [[nodiscard]] bool is_inherited() const noexcept { return process_ != ::getpid(); }

private:
    enum class Ending { stopped, host_ended };

    [[nodiscard]] Ending run(std::chrono::milliseconds period) noexcept;
    void take_turn(Descriptors descriptors) noexcept;
    void tick(Descriptors descriptors);
    void note_changes();

    const pid_t process_ = ::getpid();
    TickMarks marks_;
    Clock::time_point started_;

    // Used by the thread whose turn it is.
    Diagnostics diagnostics_;
    Gatherer gatherer_;
    HomeUpdater home_updater_;
    bool reported_overflow_ = false;

    // Guards what follows, and is never held during a tick.
    mutable std::mutex mutex_;
    std::condition_variable turn_ended_;
    std::condition_variable stop_requested_;
    std::thread::id ticking_;
    bool stopped_ = false;
    std::thread thread_;
    RegionStatus status_{.problem = "the first tick has not run yet"};
    std::string thread_problem_;
};

}  // namespace perfdata::detail
