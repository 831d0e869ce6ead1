#pragma once

#include <perfdata/collector.hpp>

#include <array>
#include <atomic>
#include <chrono>
#include <optional>
#include <string_view>

#include "collectors/collector_totals.hpp"

namespace perfdata::detail {

class HeapState;
struct MonitorState;

/// What a scope needs to find at its end.
struct ActivityState {
    CollectorState* collector;
    Activity activity;
};

/// What the hooks of one collector do on one heap. No function locks or allocates.
class CollectorState {
public:
    CollectorState(MonitorState& owner, HeapState& heap, CollectorNumber number) noexcept;
    CollectorState(const CollectorState&) = delete;
    CollectorState& operator=(const CollectorState&) = delete;

    /// A balanced pair, from one thread.
    ActivityState& begin(Activity activity, std::string_view cause, Charge& charge) noexcept;
    void end(Activity activity, const Charge& charge) noexcept;

    /// For a runtime that reports events, and may repeat or lose one. This object holds the open pause or
    /// phase in place of a scope on the caller's stack.
    void begin_held(Activity activity, std::string_view cause) noexcept;
    void end_held(Activity activity) noexcept;
    void abandon_held_pause() noexcept;

    /// The same for a pause whose collector is named only at its end. They are called on `undecided`.
    void begin_undecided(std::string_view cause) noexcept;
    void end_undecided(CollectorTotals& collector) noexcept;

    /// In the child of a fork, forgets the open pause and phase, whose threads are gone.
    void enter_child() noexcept;

    void count_collection() noexcept;
    [[nodiscard]] CollectorStatistics statistics() noexcept;

    MonitorState& monitor;
    CollectorTotals& totals;

private:
    /// The one pause or phase that begin_held() keeps open.
    class Held {
    public:
        /// Each runs `step`, unless the scope is in that state already or another thread is changing it.
        template <typename Step>
        void open(const Step& step) noexcept {
            change(State::closed, State::open, step);
        }
        template <typename Step>
        void close(const Step& step) noexcept {
            change(State::open, State::closed, step);
        }
        void reset() noexcept { state_ = State::closed; }

        Charge charge;

    private:
        enum class State { closed, changing, open };

        template <typename Step>
        void change(State from, State to, const Step& step) noexcept {
            if (state_.compare_exchange_strong(from, State::changing)) {
                step();
                state_.store(to, std::memory_order_release);
            }
        }

        std::atomic<State> state_{State::closed};
    };

    [[nodiscard]] Held& held(Activity activity) noexcept { return held_[static_cast<std::size_t>(activity)]; }
    [[nodiscard]] Charge charge_caller(Activity activity) noexcept;
    [[nodiscard]] bool is_counted_as_worker(const CpuGroupState& group, Activity activity) const noexcept;
    void record_begin(Activity activity, std::string_view cause) noexcept;
    void release_candidates(const CollectorTotals* collector) noexcept;

    HeapState& heap_;
    std::array<ActivityState, 3> activities_{
        {{this, Activity::pause}, {this, Activity::concurrent_phase}, {this, Activity::assist}}};
    std::array<Held, 2> held_;

    // For the pause that `undecided` holds: the pause workers of every collector, each group once.
    std::array<CpuGroupState*, collector_kinds> candidates_{};
    std::optional<std::chrono::nanoseconds> caller_at_begin_;
};

}  // namespace perfdata::detail
