#include <perfdata/gc.hpp>

#include <array>
#include <optional>

#include "collectors/monitor_state.hpp"
#include "perfdata/format/names.hpp"
#include "perfdata/writer/process_state.hpp"
#include "perfdata/writer/registry.hpp"

namespace perfdata {
namespace {

/// Runs `declare`, and turns a clash of counters' names into the mistake that caused it.
template <typename Declare>
auto once_only(const char* mistake, const Declare& declare) {
    try {
        return declare();
    } catch (const Error& error) {
        if (error.code() == Errc::duplicate_name) {
            throw Error{Errc::duplicate_name, mistake};
        }
        throw;
    }
}

}  // namespace

GcMonitor::GcMonitor(const Region& region)
    : state_{
          once_only("the region already has a GC monitor; share it, and give each further heap a thread heap",
                    [&] { return std::make_shared<detail::MonitorState>(region); })} {
    // These callbacks also keep alive what the others refer to. They are two so that a search for threads
    // which fails costs the tick nothing else.
    region.before_tick([state = state_] { state->groups.named_threads.prepare_tick(); });
    region.before_tick([state = state_] { state->prepare_tick(); });
    detail::Registry::of(region).add_child_handler(
        [&state = *state_](Totals totals) { state.enter_child(totals); });
    state_->timeline.publish();
    state_->groups.publish();
}

GcMonitor::~GcMonitor() { detail::retire(state_); }

void GcMonitor::set_name(std::string_view text) const {
    once_only("the garbage collector already has a name",
              [&] { state_->readings.names.constant(names::whole_collector, text); });
}

void GcMonitor::declare(Caveat caveat) const {
    // In the order of Caveat.
    constexpr std::array counters{names::gc_cpu_is_lower_bound, names::allocation_is_lower_bound,
                                  names::used_is_as_of_last_collection, names::heap_is_missing};
    const auto index = static_cast<std::size_t>(caveat);
    if (index >= counters.size()) {
        throw Error{Errc::invalid_argument, "there is no such caveat"};
    }
    if (!state_->declared_caveats.at(index).exchange(true)) {
        state_->readings.names.constant(counters.at(index), Units::none, 1);
    }
}

Collector GcMonitor::collector(CollectorKind kind, std::string_view name,
                               const CollectorOptions& options) const {
    const auto number = static_cast<detail::CollectorNumber>(kind);
    if (number >= detail::collector_kinds) {
        throw Error{Errc::invalid_argument, "there is no such kind of collector"};
    }
    const auto group_of = [&](const std::optional<CpuGroup>& given, ThreadGroup usual) {
        if (given && given->groups_.get() != &state_->groups) {
            throw Error{Errc::invalid_argument, "a collector's workers must be a group of the same monitor"};
        }
        return given ? given->group_ : &state_->groups.standard(usual);
    };
    detail::CpuGroupState* in_pauses = group_of(options.pause_workers, ThreadGroup::gc_parallel_workers);
    detail::CpuGroupState* in_phases = group_of(options.concurrent_workers, ThreadGroup::gc_conc_mark);

    // Only one caller gets past this for each kind.
    once_only(
        "the monitor already has a collector of that kind; a further heap gets its handle from that one",
        [&] { state_->readings.names.constant(names::collectors.at(number).name, name); });
    state_->collectors.at(number).declare(options.counting, *in_pauses, *in_phases, state_->readings);
    return Collector{{state_, &state_->main_heap.collectors.at(number)}};
}

HeapSpace GcMonitor::space(Space space, const SpaceLimits& limits) const {
    return HeapSpace{{state_, &state_->spaces.declare(state_->main_heap.sizes, space, limits)}};
}

Heap GcMonitor::main_heap() const noexcept { return {state_, state_->main_heap}; }

Heap GcMonitor::thread_heap() const {
    detail::HeapState& heap = state_->take_heap();
    const auto release = [owner = state_, &heap](const detail::MonitorState* /*unused*/) { heap.release(); };
    return {{state_.get(), release}, heap};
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

PauseStatistics GcMonitor::pauses() const noexcept {
    return state_->timeline.read(state_->main_heap.ledger).pauses;
}

std::chrono::nanoseconds GcMonitor::gc_cpu_time() const noexcept { return state_->groups.gc_cpu_time(); }

}  // namespace perfdata
