#include "perfdata/reader/tick_age.hpp"

#include <algorithm>
#include <utility>

#include "perfdata/format/names.hpp"
#include "perfdata/os/machine_clock.hpp"

namespace perfdata::reader {

using namespace std::chrono_literals;

bool TickAge::is_overdue(const Snapshot& snapshot, Clock::time_point began, Clock::time_point ended) {
    const Nanoseconds period{snapshot.integer(names::period).value_or(0)};
    const Nanoseconds wall_time{snapshot.integer(names::last_tick).value_or(0)};
    if (period <= 0s || wall_time <= 0s) {
        return false;
    }
    static const os::MachineClock machine_clock;
    const auto monotonic_time = snapshot.integer(names::last_tick_monotonic);
    const Nanoseconds last_tick = monotonic_time ? Nanoseconds{*monotonic_time} : wall_time;
    const Nanoseconds now =
        monotonic_time ? machine_clock.at(ended) : std::chrono::system_clock::now().time_since_epoch();
    const Nanoseconds allowed = 3 * period + 1s;

    Nanoseconds age = now - last_tick - skew_;
    // A new tick cannot lie in the future, nor be much older than the previous copy. If it seems to, the
    // clocks differ. A frozen file system can delay one tick that much, so on the monotonic clock we conclude
    // this only from the second new tick in a row.
    const std::int64_t generation = snapshot.integer(names::generation).value_or(0);
    const bool is_new = previous_ && previous_->generation != generation;
    if (is_new &&
        (age < -allowed || (age > ended - previous_->began + allowed && (!monotonic_time || was_new_)))) {
        skew_ += std::exchange(age, 0s);
    }
    was_new_ = is_new;
    previous_ = {generation, began};
    return std::chrono::abs(age) > allowed;
}

TickAge::Clock::duration TickAge::time_to_confirm(const Snapshot& snapshot) {
    if (snapshot.position(names::last_tick_monotonic)) {
        return {};
    }
    const Nanoseconds period{snapshot.integer(names::period).value_or(0)};
    return std::chrono::ceil<Clock::duration>(std::min<Nanoseconds>(2 * period + 100ms, 1h));
}

}  // namespace perfdata::reader
