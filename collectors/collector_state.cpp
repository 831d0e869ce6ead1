#include "collectors/collector_state.hpp"

#include "collectors/publishing.hpp"
#include "perfdata/format/names.hpp"

namespace perfdata::detail {

using std::chrono::nanoseconds;

CollectorState::CollectorState(Timeline& timeline, CpuGroups& groups, const Setup& setup)
    : timeline_{timeline}, groups_{groups}, setup_{setup}, mutators_{groups.mutators_of(setup.kind)} {}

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
    const bool is_charged = mutators_.contains(clock) || gc_callers_.contains(clock);
    if (is_charged || is_metered_worker(Activity::pause) || is_metered_worker(Activity::concurrent_phase)) {
        return {};
    }
    CpuAccount& account = group != nullptr && group->does_gc_work ? gc_callers_ : mutators_;
    const auto reading = os::own_cpu_time();
    const auto seat = reading ? account.enter(clock, *reading) : std::nullopt;
    return seat ? Charge{&account, clock, *seat} : Charge{};
}

// A return costs a mispredicted branch after a system call, so the hooks keep their call stacks flat.
[[gnu::flatten]] void CollectorState::begin(Activity activity, std::string_view cause,
                                            Charge& charge) noexcept {
    charge = charge_caller(activity);
    if (activity != Activity::assist) {
        const CauseId cause_id = timeline_.causes.id_of(cause);
        const bool counts = activity == Activity::pause && setup_.counting == Counting::pauses;
        record(activity, [&](Ledger& ledger, nanoseconds now) {
            ledger.begin(setup_.kind, activity, cause_id, now);
            ledger.of(setup_.kind).invocations += counts ? 1 : 0;
        });
    }
}

[[gnu::flatten]] void CollectorState::end(Activity activity, const Charge& charge) noexcept {
    if (activity != Activity::assist) {
        record(activity, [&](Ledger& ledger, nanoseconds now) { ledger.end(setup_.kind, activity, now); });
    }
    if (charge.account != nullptr) {
        const bool is_own = charge.clock == os::own_cpu_clock();
        charge.account->leave(charge.seat, charge.clock,
                              is_own ? os::own_cpu_time() : os::read_cpu_clock(charge.clock));
    }
}

[[gnu::flatten]] void CollectorState::begin_held(Activity activity, std::string_view cause) noexcept {
    Held& held = held_[static_cast<std::size_t>(activity)];
    if (auto state = Held::State::closed; held.state.compare_exchange_strong(state, Held::State::changing)) {
        begin(activity, cause, held.charge);
        held.state.store(Held::State::open, std::memory_order_release);
    }
}

[[gnu::flatten]] void CollectorState::end_held(Activity activity) noexcept {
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
    }
}

nanoseconds CollectorState::cpu_time(const Ledger::Account& account) noexcept {
    nanoseconds time = mutators_.total() + gc_callers_.total() + account.workers_cpu;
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
