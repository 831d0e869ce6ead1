#include "collectors/libgc/observer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "perfdata/format/names.hpp"
#include "perfdata/os/cpu_clock.hpp"

namespace perfdata::libgc {
namespace {

// libgc does not say whether an allocation or the program asked for a collection.
constexpr std::string_view cause = "Collection";

constexpr unsigned first_version_to_name_markers = 8U << 16U | 2U << 8U;

}  // namespace

Observer::Observer(const Functions& libgc, AddressRange library, std::chrono::milliseconds period)
    : libgc_{libgc},
      library_{library},
      names_markers_{libgc.get_version() >= first_version_to_name_markers},
      publishes_by_hand_{period.count() == 0},
      region_{{.period = period, .open_in_background = true}} {
    const unsigned version = libgc.get_version();
    publish_identity(region_, {.runtime = "libgc",
                               .version = fmt::format("{}.{}.{}", version >> 16U, version >> 8U & 0xFFU,
                                                      version & 0xFFU)});
    monitor_.declare(Caveat::use_is_of_last_collection);
    if (names_markers_) {
        markers_.adopt_named("GC-marker-");
    }
    region_.sampled(names::gc_cpu_is_incomplete, Units::none, Variability::variable,
                    [this] { return running_markers_ > 0 && markers_.cpu_time().count() == 0 ? 1 : 0; });
    is_complete_ = true;
}

/// Our preparation must come before the monitor's, which reads the heap's size.
const Region& Observer::with_tick_prepared() {
    region_.before_tick([this] { prepare_tick(); });
    return region_;
}

/// The two getters take no lock, and read words that libgc replaces whole.
void Observer::prepare_tick() {
    if (!is_complete_) {
        return;
    }
    // The heap also grows between collections, by new memory or by taking back what libgc had unmapped. Only
    // the first kind raises an event, so the size is polled.
    const std::size_t used = used_bytes_;
    heap_.update(used, std::max(used, libgc_.get_heap_size()));
    // A program that calls libgc's setter by its address takes the handler slot from us. No figures are
    // better than old ones.
    if (const GC_word collection = libgc_.get_gc_no(); collection > last_collection_ + 1) {
        region_.close();
    }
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
        case GC_EVENT_POST_STOP_WORLD:
            adopt_unnamed_markers();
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
    used_bytes_ = statistics.heapsize_full - statistics.free_bytes_full;
    last_collection_ = statistics.gc_no;
    running_markers_ = statistics.markers_m1;
}

void Observer::adopt_unnamed_markers() noexcept {
    std::array<pid_t, 64> room{};
    const std::size_t running = running_markers_;
    if (names_markers_ || adopted_markers_ >= running || running > room.size()) {
        return;
    }
    // A search can fail because a marker is awake, or for good because /proc is missing. So they get rarer.
    ++searches_due_;
    const auto found = std::span{room}.first(running);
    if ((searches_due_ <= 8 || std::has_single_bit(searches_due_)) && find_idle_markers(library_, found)) {
        adopted_markers_ = running;
        for (const pid_t marker : found) {
            markers_.adopt(marker);
        }
    }
}

}  // namespace perfdata::libgc
