#include <perfdata/collector.hpp>

#include "collectors/charge.hpp"
#include "collectors/collector_state.hpp"

namespace perfdata {

using detail::Activity;

void Collector::begin_pause(std::string_view cause) const noexcept {
    state_->begin_held(Activity::pause, cause);
}

void Collector::end_pause() const noexcept { state_->end_held(Activity::pause); }

void Collector::begin_concurrent_phase(std::string_view cause) const noexcept {
    state_->begin_held(Activity::concurrent_phase, cause);
}

void Collector::end_concurrent_phase() const noexcept { state_->end_held(Activity::concurrent_phase); }

void Collector::count_collection() const noexcept { state_->count_collection(); }

void Collector::add_mutator_cpu_time(std::chrono::nanoseconds used) const noexcept {
    if (used.count() > 0) {
        state_->totals.mutators.add(used);
    }
}

CollectorStatistics Collector::statistics() const noexcept { return state_->statistics(); }

// Programs built with earlier headers set aside this much for a scope.
static_assert(sizeof(PauseScope) == 3 * sizeof(void*) + 8);

detail::Scope::Scope(const Collector& collector, Activity activity, std::string_view cause) noexcept {
    activity_ = &collector.state_->begin(activity, cause, charge_);
}

detail::Scope::Scope(const CpuGroup& group) noexcept {
    if (CpuGroupState* present = group.groups_->group_of(os::own_cpu_clock()); present != group.group_) {
        charge_ = start_charge(group.group_->members, present != nullptr ? &present->absentees : nullptr);
    }
}

detail::Scope::~Scope() {
    if (activity_ != nullptr) {
        activity_->collector->end(activity_->activity, charge_);
    } else {
        stop_charge(charge_, read_clock_of(charge_));
    }
}

}  // namespace perfdata
