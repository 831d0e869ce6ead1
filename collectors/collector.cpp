#include <perfdata/collector.hpp>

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
    state_->add_mutator_cpu_time(used);
}

CollectorStatistics Collector::statistics() const noexcept { return state_->statistics(); }

detail::Scope::Scope(const Collector& collector, Activity activity, std::string_view cause) noexcept
    : collector_{collector.state_.get()}, activity_{activity} {
    collector_->begin(activity, cause, charge_);
}

detail::Scope::~Scope() { collector_->end(activity_, charge_); }

}  // namespace perfdata
