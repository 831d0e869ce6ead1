#include "collectors/collector_state.hpp"

#include "collectors/publishing.hpp"
#include "perfdata/format/names.hpp"

namespace perfdata::detail {

using std::chrono::nanoseconds;

CollectorState::CollectorState(Timeline& timeline, CpuGroups& groups, const Setup& setup)
    : timeline_{timeline},
      groups_{groups},
      mutators_{groups.standard(ThreadGroup::gc_mutator).account},
      setup_{setup} {}

void CollectorState::publish(const NameSpace& names) {
    const names::CollectorNames& own = names::collectors.at(static_cast<std::size_t>(setup_.kind));
    const Ledger::Account& account = timeline_.tick_ledger().of(setup_.kind);
    publish_total(names, own.invocations, account.invocations);
    publish_total(names, own.time, account.pause_time);
    publish_time(names, own.last_entry_time, Variability::variable, account.last_entry);
    publish_time(names, own.last_exit_time, Variability::variable, account.last_exit);
    publish_cpu_time(names, own.cpu_time, tick_cpu_time_);
}

void CollectorState::prepare_tick() noexcept {
    tick_cpu_time_ = cpu_time(timeline_.tick_ledger().of(setup_.kind));
}

CpuAccount& CollectorState::workers(Activity activity) const noexcept {
    return activity == Activity::pause ? *setup_.pause_workers : *setup_.concurrent_workers;
}

bool CollectorState::is_metering(Ledger::Account account, Activity activity) const noexcept {
    if (setup_.pause_workers == setup_.concurrent_workers) {
        return account.pauses.scopes + account.phases.scopes > 0;
    }
    return account.open(activity).scopes > 0;
}

/// Changes the ledger, and starts or stops charging the workers if the change calls for it.
template <typename Change>
void CollectorState::record(Activity activity, const Change& change) noexcept {
    const nanoseconds workers_total = workers(activity).total();
    timeline_.ledger.update([&](Ledger& ledger) {
        Ledger::Account& account = ledger.of(setup_.kind);
        const bool was_metering = is_metering(account, activity);
        change(ledger, timeline_.now());
        if (was_metering != is_metering(account, activity)) {
            account.workers_cpu += was_metering ? workers_total : -workers_total;
        }
    });
}

Charge CollectorState::charge_caller(Activity activity) noexcept {
    const clockid_t clock = os::own_cpu_clock();
    const CpuGroupState* group = groups_.group_of(clock);
    const auto is_metered_worker = [&](Activity job) {
        return group != nullptr && &group->account == &workers(job) &&
               (job == activity || is_metering(timeline_.ledger.load().of(setup_.kind), job));
    };
    Charge charge{clock};
    if (callers_.contains(clock) || is_metered_worker(Activity::pause) ||
        is_metered_worker(Activity::concurrent_phase)) {
        return charge;
    }
    if (const auto reading = os::read_cpu_clock(clock)) {
        charge.collector_seat = callers_.enter(clock, *reading);
        if (group == nullptr || !group->does_gc_work) {
            charge.mutator_seat = mutators_.enter(clock, *reading);
        }
    }
    return charge;
}

Charge CollectorState::begin(Activity activity, std::string_view cause) noexcept {
    const Charge charge = charge_caller(activity);
    if (activity != Activity::assist) {
        const CauseId cause_id = timeline_.causes.id_of(cause);
        const bool counts = activity == Activity::pause && setup_.counting == Counting::pauses;
        record(activity, [&](Ledger& ledger, nanoseconds now) {
            ledger.begin(setup_.kind, activity, cause_id, now);
            ledger.of(setup_.kind).invocations += counts ? 1 : 0;
        });
    }
    return charge;
}

void CollectorState::end(Activity activity, const Charge& charge) noexcept {
    if (activity != Activity::assist) {
        record(activity, [&](Ledger& ledger, nanoseconds now) { ledger.end(setup_.kind, activity, now); });
    }
    if (!charge.collector_seat && !charge.mutator_seat) {
        return;
    }
    const auto reading = os::read_cpu_clock(charge.clock);
    if (charge.collector_seat) {
        callers_.leave(*charge.collector_seat, charge.clock, reading);
    }
    if (charge.mutator_seat) {
        mutators_.leave(*charge.mutator_seat, charge.clock, reading);
    }
}

void CollectorState::begin_held(Activity activity, std::string_view cause) noexcept {
    Held& held = held_[static_cast<std::size_t>(activity)];
    if (auto state = Held::State::closed; held.state.compare_exchange_strong(state, Held::State::changing)) {
        held.charge = begin(activity, cause);
        held.state.store(Held::State::open, std::memory_order_release);
    }
}

void CollectorState::end_held(Activity activity) noexcept {
    Held& held = held_[static_cast<std::size_t>(activity)];
    if (auto state = Held::State::open; held.state.compare_exchange_strong(state, Held::State::changing)) {
        end(activity, held.charge);
        held.state.store(Held::State::closed, std::memory_order_release);
    }
}

void CollectorState::count_collection() noexcept {
    timeline_.ledger.update([&](Ledger& ledger) { ++ledger.of(setup_.kind).invocations; });
}

void CollectorState::add_mutator_cpu_time(nanoseconds used) noexcept {
    if (used > nanoseconds{}) {
        mutators_.add(used);
        callers_.add(used);
    }
}

nanoseconds CollectorState::cpu_time(const Ledger::Account& account) noexcept {
    nanoseconds time = callers_.total() + account.workers_cpu;
    if (is_metering(account, Activity::pause)) {
        time += setup_.pause_workers->total();
    }
    if (setup_.concurrent_workers != setup_.pause_workers &&
        is_metering(account, Activity::concurrent_phase)) {
        time += setup_.concurrent_workers->total();
    }
    // A scope may have ended since `account` was read, which makes this reading a little high.
    return nanoseconds{raise_to(std::atomic_ref{highest_cpu_time_}, time.count())};
}

CollectorStatistics CollectorState::statistics() noexcept {
    const Ledger::Account account = timeline_.ledger.load().of(setup_.kind);
    return {account.invocations, account.pause_time, cpu_time(account)};
}

}  // namespace perfdata::detail
