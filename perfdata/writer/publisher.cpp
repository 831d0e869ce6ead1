#include "perfdata/writer/publisher.hpp"

#include <fmt/format.h>
#include <pthread.h>

#include <algorithm>

#include "perfdata/os/signals.hpp"
#include "perfdata/os/thread_id.hpp"
#include "perfdata/writer/host_call.hpp"
#include "perfdata/writer/jvm_presence.hpp"
#include "perfdata/writer/own_threads.hpp"

namespace perfdata::detail {
namespace {

using namespace std::chrono_literals;

/// How often our thread asks whether it alone is keeping the process alive.
constexpr auto end_check_interval = 500ms;

/// How long closing waits for the file system. After that, our threads remove the file when they can.
constexpr auto patience_with_removal = 750ms;

/// For how long ticks with nothing new may leave the file alone. The next write shows readers that the
/// publisher is alive, and finds out whether the file is still there. Readers allow for a second.
constexpr std::chrono::microseconds longest_silence(std::chrono::microseconds period) noexcept {
    return std::min<std::chrono::microseconds>(8 * period, 800ms) - period / 2;
}

/// A thread of the host's blocks signals only while it works on the file, and never while it waits for a
/// lock. A collector that stops threads by signal could otherwise stop the lock's holder, and then wait for
/// this thread for ever.
std::optional<os::SignalsBlocked> block_for_file_work(const FileThread* file_thread) noexcept {
    // Our own thread has them blocked for good.
    return file_thread == nullptr ? std::optional<os::SignalsBlocked>{std::in_place} : std::nullopt;
}

std::string failure_to_start(const std::system_error& error) {
    return fmt::format("cannot start the publishing thread: {}", error.what());
}

}  // namespace

Publisher::Publisher(std::shared_ptr<const Registry> registry, TickMarks marks, Clock::time_point started,
                     const RegionOptions& options)
    : marks_{marks},
      started_{started},
      period_{options.period},
      diagnostics_{options.log},
      gatherer_{std::move(registry), diagnostics_},
      home_updater_{marks} {
    if (!options.open_in_background) {
        // Looking up a user may load a library, and the caller may be holding the loader's lock.
        home_updater_.locate();
    }
}

void Publisher::start_threads() {
    const std::scoped_lock lock{mutex_};
    if (period_ == 0ms || stopped_) {
        return;
    }
    // The host may have entered another time namespace.
    machine_clock_ = {};
    watch_main_thread();
    const os::SignalsBlocked blocked;
    try {
        thread_ = std::thread{[self = shared_from_this(), host_mask = blocked.before()] {
            if (self->run_threads() == Ending::host_ended) {
                // As the last thread returns, the C library runs the host's exit handlers on it.
                ::pthread_sigmask(SIG_SETMASK, &host_mask, nullptr);
            }
        }};
        threads_ = Threads::running;
    } catch (const std::system_error& error) {
        thread_problem_ = failure_to_start(error);
    }
}

bool Publisher::end_threads() noexcept {
    Lock lock{mutex_};
    if (threads_ != Threads::running || stopped_ || ticking_ == std::this_thread::get_id()) {
        return false;
    }
    threads_ = Threads::asked_to_end;
    std::thread thread = std::move(thread_);
    alarm_.ring();
    lock.unlock();
    thread.join();
    std::ranges::for_each(ended_threads_, await_removal);
    return true;
}

/// The file thread always ends first. Were it the process's last, it would run the host's exit handlers
/// without the host's descriptors.
Publisher::Ending Publisher::run_threads() noexcept {
    name_own_thread();
    Ending ending = Ending::asked;
    pid_t file_thread_id = 0;
    std::string problem;
    try {
        FileThread file_thread;
        ending = keep_time(file_thread);
        file_thread_id = file_thread.end();
    } catch (const std::system_error& error) {
        problem = failure_to_start(error);
    }
    const std::scoped_lock lock{mutex_};
    thread_problem_ = std::move(problem);
    ended_threads_ = {file_thread_id, os::thread_id()};
    threads_ = Threads::none;
    progress_.notify_all();
    return ending;
}

/// Runs a tick at each period and on request, until there is a reason to end.
Publisher::Ending Publisher::keep_time(FileThread& file_thread) noexcept {
    Clock::time_point now = Clock::now();
    Clock::time_point next_tick = now + period_;
    Clock::time_point next_end_check = now;
    Lock lock{mutex_};
    for (;;) {
        lock.unlock();
        alarm_.sleep_until(std::min(next_tick, now + end_check_interval));
        lock.lock();
        now = Clock::now();
        if (stopped_ || tick_requested_ || now >= next_tick) {
            take_turn(lock, &file_thread,
                      std::exchange(tick_requested_, false) ? Sending::always : Sending::unless_idle);
            now = Clock::now();
        }
        if (stopped_ || threads_ == Threads::asked_to_end) {
            return Ending::asked;
        }
        if (now >= next_tick) {
            // Ticks that a stall has cost are not made up for.
            next_tick += period_ * ((now - next_tick) / period_ + 1);
        }
        if (now >= next_end_check) {
            lock.unlock();
            if (host_has_ended()) {
                return Ending::host_ended;
            }
            next_end_check = now + end_check_interval;
            lock.lock();
        }
    }
}

void Publisher::publish() noexcept {
    const HostCall call;
    Lock lock{mutex_};
    if (!stopped_ && ticking_ != std::this_thread::get_id()) {
        take_turn(lock, nullptr, Sending::always);
    }
}

void Publisher::publish_within(Clock::duration patience) noexcept {
    const HostCall call;
    Lock lock{mutex_};
    const std::uint64_t wanted = ticks_begun_ + 1;
    tick_requested_ = true;
    alarm_.ring();
    progress_.wait_for(lock, patience, [&] { return ticks_ended_ >= wanted || threads_ == Threads::none; });
    if (ticks_ended_ < wanted && threads_ == Threads::none) {
        lock.unlock();
        publish();
    }
}

/// Runs a tick unless the region is stopped, and removes the home if it is by then.
void Publisher::take_turn(Lock& lock, FileThread* file_thread, Sending sending) noexcept {
    // A host's thread leaves the removal to the thread whose turn it is.
    progress_.wait(lock, [&] { return is_between_turns() || (stopped_ && file_thread == nullptr); });
    if (!is_between_turns()) {
        return;
    }
    ticking_ = std::this_thread::get_id();
    ++ticks_begun_;
    lock.unlock();
    try {
        tick(file_thread, sending);
    } catch (const std::exception& error) {
        run_hosts_code([&] { diagnostics_.report(LogLevel::warning, error.what()); });
    }
    lock.lock();
    if (stopped_) {
        lock.unlock();
        remove_home(file_thread);
        lock.lock();
    }
    ++ticks_ended_;
    ticking_ = {};
    progress_.notify_all();
}

/// Runs work that may call the host back, unless the region is stopped. stop() waits for it.
template <typename Work>
void Publisher::run_hosts_code(const Work& work) {
    const auto mark = [&](bool entering) {
        const std::scoped_lock lock{mutex_};
        in_hosts_code_ = entering && !stopped_;
        progress_.notify_all();
        return in_hosts_code_;
    };
    try {
        if (mark(true)) {
            work();
        }
    } catch (...) {
        mark(false);
        throw;
    }
    mark(false);
}

void Publisher::tick(FileThread* file_thread, Sending sending) {
    Image& image = gatherer_.image();
    run_hosts_code([&] { gatherer_.gather(Clock::now() - started_); });
    const Clock::time_point now = Clock::now();
    if (sending == Sending::unless_idle && !image.has_news() && now - last_sent_ < longest_silence(period_)) {
        return;
    }
    {
        const std::scoped_lock lock{mutex_};
        if (stopped_) {
            return;
        }
        image.store(marks_.last_tick_monotonic_at, machine_clock_.at(now).count());
    }
    image.store(marks_.last_tick_at, std::chrono::system_clock::now().time_since_epoch() / 1ns);
    image.store(marks_.uptime_at, std::max(image.number_at(marks_.uptime_at), (now - started_) / 1ns));
    if (is_jvm_loaded()) {
        home_updater_.yield_to_jvm();
    }
    {
        const auto blocked = block_for_file_work(file_thread);
        home_updater_.send(image, file_thread);
    }
    image.forget_news();
    last_sent_ = now;
    note_changes();
}

/// Brings status() up to date, and logs what has changed.
void Publisher::note_changes() {
    const auto report = [&](LogLevel level, std::string_view message) {
        run_hosts_code([&] { diagnostics_.report(level, message); });
    };
    if (gatherer_.image().prologue().overflow_bytes > 0 && !std::exchange(reported_overflow_, true)) {
        report(LogLevel::warning, "the region is full, so readers miss its newest values");
    }
    Lock lock{mutex_};
    if (status_.placement == home_updater_.placement() && status_.problem == home_updater_.problem() &&
        status_.path == home_updater_.path()) {
        return;
    }
    status_ = {home_updater_.placement(), std::string{home_updater_.path()}, home_updater_.problem()};
    lock.unlock();
    if (home_updater_.problem().empty()) {
        report(LogLevel::info, fmt::format("publishing to {}", home_updater_.path()));
    } else {
        report(LogLevel::warning, home_updater_.problem());
    }
}

void Publisher::remove_home(FileThread* file_thread) noexcept {
    const auto blocked = block_for_file_work(file_thread);
    home_updater_.close(file_thread);
}

bool Publisher::stop(std::optional<Clock::duration> patience) noexcept {
    const HostCall call;
    Lock lock{mutex_};
    stopped_ = true;
    gatherer_.halt();
    alarm_.ring();
    const bool in_callback = ticking_ == std::this_thread::get_id();
    const auto has_left_hosts_code = [&] { return !in_hosts_code_; };
    if (!in_callback && patience) {
        progress_.wait_for(lock, *patience, has_left_hosts_code);
    } else if (!in_callback) {
        progress_.wait(lock, has_left_hosts_code);
    }
    const bool is_quiet = !in_hosts_code_;
    if (is_quiet) {
        await_removal_of_home(lock);
    }
    std::thread thread = std::move(thread_);
    const bool has_ended = threads_ == Threads::none && thread.get_id() != std::this_thread::get_id();
    lock.unlock();

    if (in_callback) {
        // The callback may be calling `exit`, and then its turn never ends.
        remove_home(nullptr);
    }
    if (thread.joinable() && has_ended) {
        thread.join();
    } else if (thread.joinable()) {
        thread.detach();
    }
    return is_quiet;
}

void Publisher::await_removal_of_home(Lock& lock) noexcept {
    if (progress_.wait_for(lock, patience_with_removal,
                           [&] { return threads_ == Threads::none && is_between_turns(); })) {
        // Our thread has removed it already, unless there was none.
        take_turn(lock, nullptr, Sending::always);
    }
}

RegionStatus Publisher::status() const {
    const std::scoped_lock lock{mutex_};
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
