#include "collectors/timeline.hpp"

#include <string>
#include <utility>

#include "perfdata/format/names.hpp"

namespace perfdata::detail {

Timeline::Timeline(const Region& region, Readings& readings)
    : log{readings.names, causes},
      readings_{readings},
      started_{region.started()},
      cause_{region.string(names::cause, Causes::max_bytes, causes.text_of(CauseId::no_gc))},
      last_cause_{region.string(names::last_cause, Causes::max_bytes, causes.text_of(CauseId::no_gc))} {}

void Timeline::publish() {
    const PauseStatistics& pauses = tick_.pauses;
    readings_.publish_total(names::total_pause_time, pauses.total);
    readings_.names.sampled(names::pause_in_progress, Units::none, Variability::variable,
                            [&pauses] { return pauses.in_progress ? 1 : 0; });
    readings_.publish_total(names::pause_count, Units::events, pauses.count);
    readings_.publish_total(names::pause_time, pauses.finished);
    readings_.publish_total(names::pause_longest, pauses.longest);
    for (std::size_t bucket = 0; bucket < pause_bucket_bounds.size(); ++bucket) {
        const std::chrono::nanoseconds bound = pause_bucket_bounds.at(bucket);
        readings_.publish_total(std::string{names::pause_bucket_prefix} + std::to_string(bound.count()),
                                Units::events, pauses.at_most.at(bucket));
    }
}

void Timeline::prepare_tick(const Reading& main_heap, CauseId cause, CauseId last_cause) {
    tick_ = main_heap;
    if (const std::pair shown{cause, last_cause}; std::exchange(shown_causes_, shown) != shown) {
        cause_.set(causes.text_of(cause));
        last_cause_.set(causes.text_of(last_cause));
    }
    if (tick_.ledger.abandoned_time.count() > 0 && !std::exchange(shows_abandoned_time_, true)) {
        readings_.publish_total(names::pause_abandoned_time, tick_.ledger.abandoned_time);
    }
    log.prepare_tick(tick_.pauses.count);
}

Timeline::Reading Timeline::read(AtomicRecord<Ledger>& ledger) const noexcept {
    Ledger seen = ledger.load();
    if (seen.is_paused()) {
        // An update makes a hook that has read the clock, but not yet ended the pause, read it again.
        // So the pause cannot turn out shorter than we have said.
        ledger.update([&](Ledger& present) {
            present.shown_until = now();
            seen = present;
        });
    }
    return {seen, seen.statistics(seen.shown_until)};
}

}  // namespace perfdata::detail
