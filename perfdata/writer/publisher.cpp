#include "perfdata/writer/publisher.hpp"

#include <fmt/format.h>
#include <pthread.h>

#include <algorithm>

#include "perfdata/os/signals.hpp"

namespace perfdata::detail {
namespace {

using namespace std::chrono_literals;

/// How often our thread asks whether it alone is keeping the process alive.
constexpr auto end_check_interval = 500ms;

/// A host's thread blocks signals for the file work alone. If it also waited for a lock that way, a collector
/// that stops threads by signal could stop the lock's holder, and then wait for this thread for ever.
std::optional<os::SignalsBlocked> block_for_file_work(Descriptors descriptors) noexcept {
    // Our own thread has them blocked for good.
    return descriptors == Descriptors::shared ? std::optional<os::SignalsBlocked>{std::in_place}
                                              : std::nullopt;
}

}  // namespace

Publisher::Publisher(std::shared_ptr<const Registry> registry, TickMarks marks, Clock::time_point started,
                     const RegionOptions& options)
    : marks_{marks},
      started_{started},
      diagnostics_{options.log},
      gatherer_{std::move(registry), diagnostics_},
      home_updater_{marks} {}

void Publisher::start_thread(std::chrono::milliseconds period) {
    const std::lock_guard lock{mutex_};
    const os::SignalsBlocked blocked;
    try {
        thread_ = std::thread{[self = shared_from_this(), period, host_mask = blocked.before()] {
            ::pthread_setname_np(::pthread_self(), own_thread_name);
            if (self->run(period) == Ending::host_ended) {
                // As the last thread returns, the C library runs the host's exit handlers on it.
                ::pthread_sigmask(SIG_SETMASK, &host_mask, nullptr);
            }
        }};
    } catch (const std::system_error& error) {
        thread_problem_ = fmt::format("cannot start the publishing thread: {}", error.what());
    }
}

Publisher::Ending Publisher::run(std::chrono::milliseconds period) noexcept {
    Clock::time_point next_tick = Clock::now() + period;
    Clock::time_point next_end_check;
    for (;;) {
        {
            std::unique_lock lock{mutex_};
            const auto wake = std::min(next_tick, Clock::now() + end_check_interval);
            if (stop_requested_.wait_until(lock, wake, [&] { return stopped_; })) {
                return Ending::stopped;
            }
        }
        const Clock::time_point now = Clock::now();
        if (now >= next_tick) {
            take_turn(Descriptors::separate);
            // Ticks that a stall has cost are not made up for.
            next_tick += period * ((Clock::now() - next_tick) / period + 1);
        }
        if (now >= next_end_check) {
            if (host_has_ended()) {
                return Ending::host_ended;
            }
            next_end_check = now + end_check_interval;
        }
    }
}

void Publisher::publish() noexcept {
    const HostCall call;
    take_turn(Descriptors::shared);
}

void Publisher::take_turn(Descriptors descriptors) noexcept {
    std::unique_lock lock{mutex_};
    if (ticking_ == std::this_thread::get_id()) {
        return;
    }
    turn_ended_.wait(lock, [&] { return stopped_ || ticking_ == std::thread::id{}; });
    if (stopped_) {
        return;
    }
    ticking_ = std::this_thread::get_id();
    lock.unlock();
    try {
        tick(descriptors);
        note_changes();
    } catch (const std::exception& error) {
        diagnostics_.report(LogLevel::warning, error.what());
    }
    lock.lock();
    ticking_ = {};
    turn_ended_.notify_all();
}

void Publisher::tick(Descriptors descriptors) {
    Image& image = gatherer_.image();
    // The wait for the file system comes first, so that the values are fresh after it.
    {
        const auto blocked = block_for_file_work(descriptors);
        home_updater_.check(image);
    }
    gatherer_.gather(Clock::now() - started_);
    const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
    image.store(marks_.last_tick_at, now.count());
    // A callback may have closed the region.
    if (std::unique_lock lock{mutex_}; !stopped_) {
        lock.unlock();
        const auto blocked = block_for_file_work(descriptors);
        home_updater_.send(image, descriptors);
    }
}

void Publisher::note_changes() {
    if (gatherer_.image().prologue().overflow_bytes > 0 && !std::exchange(reported_overflow_, true)) {
        diagnostics_.report(LogLevel::warning, "the region is full, so readers miss its newest values");
    }
    std::unique_lock lock{mutex_};
    if (status_.placement == home_updater_.placement() && status_.problem == home_updater_.problem() &&
        status_.path == home_updater_.path()) {
        return;
    }
    status_ = {home_updater_.placement(), std::string{home_updater_.path()}, home_updater_.problem()};
    lock.unlock();
    if (home_updater_.problem().empty()) {
        diagnostics_.report(LogLevel::info, fmt::format("publishing to {}", home_updater_.path()));
    } else {
        diagnostics_.report(LogLevel::warning, home_updater_.problem());
    }
}

bool Publisher::stop(std::optional<Clock::duration> patience) noexcept {
    const HostCall call;
    std::unique_lock lock{mutex_};
    if (std::exchange(stopped_, true)) {
        return false;
    }
    stop_requested_.notify_all();
    const bool in_callback = ticking_ == std::this_thread::get_id();
    const auto is_idle = [&] { return ticking_ == std::thread::id{}; };
    if (!in_callback && patience) {
        turn_ended_.wait_for(lock, *patience, is_idle);
    } else if (!in_callback) {
        turn_ended_.wait(lock, is_idle);
    }
    const bool idle = is_idle();
    std::thread thread = std::move(thread_);
    lock.unlock();

    if (idle || in_callback) {
        const os::SignalsBlocked blocked;
        home_updater_.close();
    }
    if (idle && thread.joinable() && thread.get_id() != std::this_thread::get_id()) {
        thread.join();
    } else if (thread.joinable()) {
        thread.detach();
    }
    return idle;
}

RegionStatus Publisher::status() const {
    const std::lock_guard lock{mutex_};
    if (stopped_) {
        return {Placement::none, status_.path, "the region is closed"};
    }
    RegionStatus status = status_;
    if (!thread_problem_.empty()) {
        status.problem = thread_problem_;
    }
    return status;
}

}  // namespace perfdata::detail
