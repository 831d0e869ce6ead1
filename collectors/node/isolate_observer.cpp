#include "collectors/node/isolate_observer.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

namespace perfdata::node {
namespace {

constexpr int pausing_types = scavenge | minor_mark | mark_compact;

// Helpers do next to nothing in a shorter pause, and reading their clocks would lengthen it noticeably.
constexpr std::chrono::microseconds long_pause{500};

std::string_view cause_of(int flags) noexcept {
    if ((flags & forced) != 0) {
        return "Forced";
    }
    if ((flags & (collect_all | last_resort)) != 0) {
        return "Low Memory";
    }
    if ((flags & external_memory) != 0) {
        return "External Memory";
    }
    // V8 gives no reason for most collections.
    return (flags & idle) != 0 ? "Idle" : "Collection";
}

}  // namespace

IsolateObserver::IsolateObserver(const ProcessObserver& process, Heap heap)
    : process_{process}, heap_{std::move(heap)} {
    for (std::size_t index = 0; index < v8_.space_count(isolate_); ++index) {
        const char* known_as = read_space(index).name;
        const std::string_view name = known_as != nullptr ? known_as : "";
        // All isolates show the spaces that they share, and V8 leaves those out of an isolate's heap.
        if (!name.empty() && !name.starts_with("read_only") && !name.starts_with("shared")) {
            spaces_.push_back(
                {index, heap_.space(name.starts_with("new_") ? Space::eden : Space::old, name)});
        }
    }
    count_allocation();
    report_spaces();
    report_limit();
    v8_.add_prologue(isolate_, on_prologue, this, pausing_types);
    v8_.add_epilogue(isolate_, on_epilogue, this, pausing_types);
}

IsolateObserver::~IsolateObserver() {
    v8_.remove_prologue(isolate_, on_prologue, this);
    v8_.remove_epilogue(isolate_, on_epilogue, this);
    count_allocation();
}

void IsolateObserver::on_prologue(Isolate* /*isolate*/, int type, int flags, void* self) noexcept {
    auto& observer = *static_cast<IsolateObserver*>(self);
    const Collector& collector = observer.collector_of(type);
    observer.count_allocation();
    observer.pause_began_ = Clock::now();
    // The helpers' time counts as GC work only while a concurrent phase is open. Helpers that were busy
    // before the pause may be compiling, so then none is opened.
    if (observer.helpers_have_been_idle()) {
        collector.begin_concurrent_phase(cause_of(flags));
    }
    collector.begin_pause(cause_of(flags));
}

void IsolateObserver::on_epilogue(Isolate* /*isolate*/, int type, int /*flags*/, void* self) noexcept {
    auto& observer = *static_cast<IsolateObserver*>(self);
    const Collector& collector = observer.collector_of(type);
    observer.report_spaces();
    collector.end_pause();
    collector.end_concurrent_phase();
    observer.pause_ended_ = Clock::now();
    observer.last_pause_was_long_ = observer.pause_ended_ - observer.pause_began_ >= long_pause;
    if (observer.last_pause_was_long_) {
        observer.helpers_at_pause_end_ = observer.process_.helpers.cpu_time();
    }
    if (type == mark_compact) {
        // A program may raise the limit when it is near.
        observer.report_limit();
    }
    observer.process_.publish_by_hand();
}

SpaceStatistics IsolateObserver::read_space(std::size_t index) const noexcept {
    SpaceStatistics statistics{};
    v8_.read_space(isolate_, &statistics, index);
    return statistics;
}

bool IsolateObserver::helpers_have_been_idle() const noexcept {
    return last_pause_was_long_ &&
           process_.helpers.cpu_time() - helpers_at_pause_end_ < (pause_began_ - pause_ended_) / 10;
}

/// Between collections, a space grows only by what the program allocates.
void IsolateObserver::count_allocation() noexcept {
    std::size_t growth = 0;
    for (WatchedSpace& space : spaces_) {
        const std::size_t used = read_space(space.index).used;
        growth += used - std::min(used, std::exchange(space.last_used, used));
    }
    heap_.add_allocated(growth);
}

void IsolateObserver::report_spaces() noexcept {
    for (WatchedSpace& space : spaces_) {
        const SpaceStatistics statistics = read_space(space.index);
        space.last_used = statistics.used;
        space.published.update(statistics.used, statistics.size);
    }
}

void IsolateObserver::report_limit() noexcept {
    HeapStatistics statistics{};
    v8_.read_heap(isolate_, &statistics);
    heap_.set_max(statistics.limit);
}

}  // namespace perfdata::node
