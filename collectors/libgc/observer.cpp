#include "collectors/libgc/observer.hpp"

#include <fmt/format.h>

#include <utility>

#include "perfdata/os/cpu_clock.hpp"
#include "perfdata/proc/self.hpp"

namespace perfdata::libgc {
namespace {

// libgc does not say whether an allocation or the program asked for a collection.
constexpr std::string_view cause = "Collection";

}  // namespace

Observer::Observer(const Functions& libgc, std::chrono::milliseconds period)
    : libgc_{libgc},
      publishes_by_hand_{period.count() == 0},
      region_{{.period = period, .open_in_background = true}} {
    const unsigned version = libgc.get_version();
    publish_identity(region_, {.runtime = "libgc",
                               .version = fmt::format("{}.{}.{}", version >> 16U, version >> 8U & 0xFFU,
                                                      version & 0xFFU)});
    heap_.update(0, 0);
}

void Observer::on_event(GC_EventType event) noexcept {
    switch (event) {
        case GC_EVENT_START:
            cpu_at_start_ = os::own_cpu_time();
            break;
        case GC_EVENT_PRE_STOP_WORLD:
            read_heap();
            charge_preparation();
            collector_.begin_pause(cause);
            break;
        case GC_EVENT_POST_START_WORLD:
            collector_.end_pause();
            break;
        case GC_EVENT_RECLAIM_START:
            collector_.begin_concurrent_phase(cause);
            break;
        case GC_EVENT_RECLAIM_END:
            // The one event that each finished collection sends, incremental or not.
            collector_.count_collection();
            read_heap();
            collector_.end_concurrent_phase();
            if (publishes_by_hand_) {
                region_.publish();
            }
            break;
        default:
            break;
    }
}

/// The work before a pause is charged only once the pause comes: libgc may give up first, and send no event.
/// In incremental mode the next pause could then be one without a start of its own.
void Observer::charge_preparation() noexcept {
    const auto before = std::exchange(cpu_at_start_, std::nullopt);
    const auto now = os::own_cpu_time();
    if (before && now && libgc_.is_incremental_mode != nullptr && libgc_.is_incremental_mode() == 0) {
        collector_.add_mutator_cpu_time(*now - *before);
    }
}

void Observer::read_heap() noexcept {
    GC_prof_stats_s statistics{};
    libgc_.get_prof_stats_unsafe(&statistics, sizeof statistics);
    heap_.update(statistics.heapsize_full - statistics.free_bytes_full,
                 statistics.heapsize_full - statistics.unmapped_bytes);
    adopt_markers(statistics.markers_m1);
}

void Observer::adopt_markers(std::size_t running) noexcept {
    if (adopted_markers_ < running) {
        adopted_markers_ = 0;
        proc::for_own_threads_named(
            "GC-marker-", [&](pid_t thread) { adopted_markers_ += markers_.adopt(thread) ? 1U : 0U; });
    }
}

}  // namespace perfdata::libgc
