#include "collectors/timeline.hpp"

#include <string>

#include "collectors/publishing.hpp"
#include "perfdata/format/names.hpp"

namespace perfdata::detail {

Timeline::Timeline(const Region& region)
    : started_{region.started()},
      cause_{region.string(names::cause, Causes::max_bytes, causes.text_of(CauseId::no_gc))},
      last_cause_{region.string(names::last_cause, Causes::max_bytes, causes.text_of(CauseId::no_gc))} {}

void Timeline::publish(const NameSpace& names) const {
    const PauseStatistics& pauses = tick_.pauses;
    publish_total(names, names::total_pause_time, pauses.total);
    names.sampled(names::pause_in_progress, Units::none, Variability::variable,
                  [&pauses] { return pauses.in_progress ? 1 : 0; });
    publish_total(names, names::pause_count, pauses.count);
    publish_total(names, names::pause_time, pauses.finished);
    publish_total(names, names::pause_longest, pauses.longest);
    for (std::size_t bucket = 0; bucket < pause_bucket_bounds.size(); ++bucket) {
        const std::chrono::nanoseconds bound = pause_bucket_bounds.at(bucket);
        publish_total(names, std::string{names::pause_bucket_prefix} + std::to_string(bound.count()),
                      pauses.at_most.at(bucket));
    }
}

void Timeline::prepare_tick() noexcept {
    tick_ = read();
    cause_.set(causes.text_of(tick_.ledger.cause()));
    last_cause_.set(causes.text_of(tick_.ledger.last_cause));
}

Timeline::Reading Timeline::read() noexcept {
    Ledger seen = ledger.load();
    std::chrono::nanoseconds moment{};
    if (seen.is_paused()) {
        // An update that changes nothing makes a hook that has read the clock, but not yet ended the pause,
        // read it again. So the pause cannot turn out shorter than we have said.
        ledger.update([&](const Ledger& present) {
            seen = present;
            moment = now();
        });
    }
    return {seen, seen.statistics(moment)};
}

}  // namespace perfdata::detail
