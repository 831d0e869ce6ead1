#include "collectors/collector_state.hpp"

#include <algorithm>
#include <utility>

#include "collectors/charge.hpp"
#include "collectors/monitor_state.hpp"

namespace perfdata::detail {

CollectorState::CollectorState(MonitorState& owner, HeapState& heap, CollectorNumber number) noexcept
    : monitor{owner}, totals{owner.collectors[number]}, heap_{heap} {}

/// Whether this collector is charged with the whole group's time during that activity.
bool CollectorState::is_counted_as_worker(const CpuGroupState& group, Activity activity) const noexcept {
    if (activity != Activity::assist && &group == totals.workers(activity)) {
        return true;
    }
    return std::ranges::contains(candidates_, &group) || group.is_working_for(totals.number);
}

/// Starts charging the calling thread's time to this collector, unless it is being charged already.
Charge CollectorState::charge_caller(Activity activity) noexcept {
    const clockid_t clock = os::own_cpu_clock();
    // An undecided pause may turn out to be this collector's, so a scope inside one counts as nested too.
    if (totals.is_charging(clock) || monitor.collectors[undecided].is_charging(clock)) {
        return {};
    }
    CpuGroupState* group = monitor.groups.group_of(clock);
    if (group == nullptr || !group->does_gc_work) {
        return start_charge(totals.mutators, group != nullptr ? &group->absentees : nullptr);
    }
    if (is_counted_as_worker(*group, activity)) {
        return {};
    }
    // The collector of the group's last pause must not pay for this too.
    group->settle();
    return start_charge(totals.counted_elsewhere, nullptr);
}

void CollectorState::record_begin(Activity activity, std::string_view cause) noexcept {
    const CauseId cause_id = monitor.timeline.causes.id_of(cause);
    const std::int64_t invocations = activity == Activity::pause ? totals.invocations_per_pause() : 0;
    bool was_paused = false;
    heap_.ledger.update([&](Ledger& ledger) {
        was_paused = ledger.is_paused();
        ledger.begin(totals.number, activity, cause_id, monitor.timeline.now());
        ledger.accounts[totals.number].invocations += invocations;
    });
    if (!was_paused) {
        heap_.sizes.forget_updates();
    }
}

// After a system call the processor mispredicts each return, so the hooks inline all that they call.
[[gnu::flatten]] ActivityState& CollectorState::begin(Activity activity, std::string_view cause,
                                                      Charge& charge) noexcept {
    charge = charge_caller(activity);
    if (activity != Activity::assist) {
        totals.workers(activity)->begin_work(totals.number);
        record_begin(activity, cause);
    }
    return activities_[static_cast<std::size_t>(activity)];
}

[[gnu::flatten]] void CollectorState::end(Activity activity, const Charge& charge) noexcept {
    if (activity != Activity::assist) {
        std::optional<FinishedPause> finished;
        heap_.ledger.update(
            [&](Ledger& ledger) { finished = ledger.end(totals.number, activity, monitor.timeline.now()); });
        heap_.log(finished);
        totals.workers(activity)->end_work(totals.number);
    }
    stop_charge(charge, read_clock_of(charge));
}

void CollectorState::begin_held(Activity activity, std::string_view cause) noexcept {
    held(activity).open([&] { begin(activity, cause, held(activity).charge); });
}

void CollectorState::end_held(Activity activity) noexcept {
    held(activity).close([&] { end(activity, held(activity).charge); });
}

void CollectorState::abandon_held_pause() noexcept {
    held(Activity::pause).close([&] {
        heap_.ledger.update([&](Ledger& ledger) { ledger.abandon(totals.number); });
        if (totals.number == undecided) {
            release_candidates(nullptr);
        } else {
            totals.workers(Activity::pause)->end_work(totals.number);
        }
        stop_charge(held(Activity::pause).charge, std::nullopt);
    });
}

void CollectorState::begin_undecided(std::string_view cause) noexcept {
    held(Activity::pause).open([&] {
        for (CollectorNumber number = 0; number < collector_kinds; ++number) {
            CpuGroupState* workers = monitor.collectors[number].workers(Activity::pause);
            if (workers != nullptr && !std::ranges::contains(candidates_, workers)) {
                candidates_[number] = workers;
                workers->begin_work(undecided);
            }
        }
        held(Activity::pause).charge = charge_caller(Activity::pause);
        caller_at_begin_ = read_clock_of(held(Activity::pause).charge);
        record_begin(Activity::pause, cause);
    });
}

void CollectorState::end_undecided(CollectorTotals& collector) noexcept {
    held(Activity::pause).close([&] {
        std::optional<FinishedPause> finished;
        heap_.ledger.update([&](Ledger& ledger) {
            ledger.decide(collector.number);
            ledger.accounts[collector.number].invocations += collector.invocations_per_pause();
            finished = ledger.end(collector.number, Activity::pause, monitor.timeline.now());
        });
        heap_.log(finished);
        release_candidates(&collector);

        const Charge& charge = held(Activity::pause).charge;
        const auto reading = read_clock_of(charge);
        stop_charge(charge, reading);
        // A caller that is inside another scope of that collector has been charged to it all along.
        if (reading && caller_at_begin_ && !collector.is_charging(charge.clock)) {
            collector.counted_elsewhere.add(*reading - *caller_at_begin_);
        }
    });
}

/// Stops charging for the undecided pause. `collector`, if there is one, pays for its own workers.
void CollectorState::release_candidates(const CollectorTotals* collector) noexcept {
    for (CpuGroupState* workers : std::exchange(candidates_, {})) {
        if (workers != nullptr) {
            const bool pays = collector != nullptr && collector->workers(Activity::pause) == workers;
            workers->end_undecided_work(pays ? collector->number : undecided);
        }
    }
}

void CollectorState::enter_child() noexcept {
    for (Held& scope : held_) {
        scope.reset();
    }
    candidates_ = {};
}

void CollectorState::count_collection() noexcept {
    heap_.ledger.update([&](Ledger& ledger) { ++ledger.accounts[totals.number].invocations; });
}

CollectorStatistics CollectorState::statistics() noexcept {
    CollectorStatistics sum{.invocations = 0, .pause_time = {}, .cpu_time = totals.cpu_time()};
    for (const HeapState* heap = &monitor.main_heap; heap != nullptr; heap = heap->next) {
        const Ledger::Account account = heap->ledger.load().accounts[totals.number];
        sum.invocations += account.invocations;
        sum.pause_time += account.pause_time;
    }
    return sum;
}

}  // namespace perfdata::detail
