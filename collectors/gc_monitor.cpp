#include <perfdata/gc.hpp>

#include <array>
#include <optional>

#include "collectors/collector_state.hpp"
#include "collectors/cpu_groups.hpp"
#include "collectors/heap.hpp"
#include "collectors/timeline.hpp"
#include "perfdata/format/names.hpp"
#include "perfdata/writer/process_state.hpp"

namespace perfdata {

struct detail::MonitorState {
    explicit MonitorState(const Region& region)
        : names{static_cast<const NameSpace&>(region)}, timeline{region}, groups{names} {}

    NameSpace names;
    Timeline timeline;
    CpuGroups groups;
    Heap heap;
    std::array<std::optional<CollectorState>, collector_kinds> collectors;
};

GcMonitor::GcMonitor(const Region& region) : state_{std::make_shared<detail::MonitorState>(region)} {
    // This callback also keeps alive the readings that the other callbacks refer to.
    region.before_tick([state = state_] {
        state->timeline.prepare_tick();
        state->heap.prepare_tick();
        state->groups.prepare_tick();
    });
    state_->timeline.publish(region);
    state_->groups.publish();
}

GcMonitor::~GcMonitor() { detail::retire(state_); }

Collector GcMonitor::collector(CollectorKind kind, std::string_view name,
                               const CollectorOptions& options) const {
    const auto index = static_cast<std::size_t>(kind);
    if (index >= detail::collector_kinds) {
        throw Error{Errc::invalid_argument, "there is no such kind of collector"};
    }
    const auto account_of = [&](const std::optional<CpuGroup>& given, ThreadGroup usual) {
        if (given && given->groups_.get() != &state_->groups) {
            throw Error{Errc::invalid_argument, "a collector's workers must be a group of the same monitor"};
        }
        return &(given ? *given->group_ : state_->groups.standard(usual)).account;
    };
    const detail::CollectorState::Setup setup{
        kind, options.counting, account_of(options.pause_workers, ThreadGroup::gc_parallel_workers),
        account_of(options.concurrent_workers, ThreadGroup::gc_conc_mark)};

    // Only one caller gets past this for each kind.
    state_->names.constant(names::collectors.at(index).name, name);
    detail::CollectorState& state =
        state_->collectors.at(index).emplace(state_->timeline, state_->groups, setup);
    state_->names.before_tick([&state] { state.prepare_tick(); });
    state.publish(state_->names);
    return Collector{{state_, &state}};
}

HeapSpace GcMonitor::space(Space space, const SpaceLimits& limits) const {
    return HeapSpace{{state_, &state_->heap.declare(state_->names, space, limits)}};
}

CpuGroup GcMonitor::cpu_group(ThreadGroup group) const {
    if (group < ThreadGroup::gc_parallel_workers || group > ThreadGroup::jit_compiler) {
        throw Error{Errc::invalid_argument, "there is no such thread group"};
    }
    return {{state_, &state_->groups}, state_->groups.standard(group)};
}

CpuGroup GcMonitor::cpu_group(std::string_view name) const {
    return {{state_, &state_->groups}, state_->groups.find_or_add(name)};
}

std::chrono::nanoseconds GcMonitor::total_pause_duration() const noexcept { return pauses().total; }

PauseStatistics GcMonitor::pauses() const noexcept { return state_->timeline.read().pauses; }

std::chrono::nanoseconds GcMonitor::gc_cpu_time() const noexcept { return state_->groups.gc_cpu_time(); }

}  // namespace perfdata
