#pragma once

#include <perfdata/region.hpp>

#include <unistd.h>

#include <array>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "perfdata/os/alarm.hpp"
#include "perfdata/os/machine_clock.hpp"
#include "perfdata/writer/diagnostics.hpp"
#include "perfdata/writer/gatherer.hpp"
#include "perfdata/writer/home_updater.hpp"

namespace perfdata::detail {

/// Runs the ticks of one region. A tick calls the callbacks of the host, which is the program that uses the
/// library, and copies the values to where readers find them. Ticks run on a thread of ours at each period,
/// and on a thread of the host's when it asks; the threads take turns. Ours leaves the file to a FileThread.
/// In the child of a fork its locks are in an unknown state, so there only is_inherited() may be called.
class Publisher : public std::enable_shared_from_this<Publisher> {
public:
    using Clock = std::chrono::steady_clock;

    Publisher(std::shared_ptr<const Registry> registry, TickMarks marks, Clock::time_point started,
              const RegionOptions& options);

    /// Starts the threads, which keep this object alive. Does nothing if the period is zero.
    void start_threads();

    /// Ends the threads, and waits until the kernel has forgotten them. False if there were none to end.
    [[nodiscard]] bool end_threads() noexcept;

    /// Runs a tick on the calling thread. Does nothing once stopped, or when called from a callback.
    void publish() noexcept;

    /// Has our thread run a tick, and waits for it no longer than `patience`. Without one, this is publish().
    void publish_within(Clock::duration patience) noexcept;

    /// Waits for a callback that is running, for no longer than `patience` if given, and has the file
    /// removed. Returns whether no callback is running or will run.
    bool stop(std::optional<Clock::duration> patience) noexcept;

    [[nodiscard]] RegionStatus status() const;
    [[nodiscard]] bool is_inherited() const noexcept { return process_ != ::getpid(); }

private:
    using Lock = std::unique_lock<std::mutex>;
    enum class Ending { asked, host_ended };
    enum class Threads { none, running, asked_to_end };
    enum class Sending { always, unless_idle };

    [[nodiscard]] Ending run_threads() noexcept;
    [[nodiscard]] Ending keep_time(FileThread& file_thread) noexcept;
    void take_turn(Lock& lock, FileThread* file_thread, Sending sending) noexcept;
    void tick(FileThread* file_thread, Sending sending);
    template <typename Work>
    void run_hosts_code(const Work& work);
    void note_changes();
    void remove_home(FileThread* file_thread) noexcept;
    void await_removal_of_home(Lock& lock) noexcept;
    [[nodiscard]] bool is_between_turns() const noexcept { return ticking_ == std::thread::id{}; }

    const pid_t process_ = ::getpid();
    const TickMarks marks_;
    const Clock::time_point started_;
    const std::chrono::milliseconds period_;

    // Used by the thread whose turn it is.
    Diagnostics diagnostics_;
    Gatherer gatherer_;
    HomeUpdater home_updater_;
    Clock::time_point last_sent_;
    bool reported_overflow_ = false;

    // Guards what follows, and is never held during a tick.
    mutable std::mutex mutex_;
    std::condition_variable progress_;
    os::Alarm alarm_;
    os::MachineClock machine_clock_;
    std::thread::id ticking_;  // the thread whose turn it is, if any
    bool in_hosts_code_ = false;
    bool tick_requested_ = false;
    std::uint64_t ticks_begun_ = 0;
    std::uint64_t ticks_ended_ = 0;
    bool stopped_ = false;
    Threads threads_ = Threads::none;
    std::thread thread_;
    std::array<pid_t, 2> ended_threads_{};
    RegionStatus status_{.problem = "the first tick has not run yet"};
    std::string thread_problem_;
};

}  // namespace perfdata::detail
