#include "jstat_like/runtimes/pause_queue.hpp"

#include <algorithm>
#include <utility>

namespace pdstat {

void PauseQueue::add(Pause pause) {
    constexpr std::size_t most_pauses = 4096;
    const auto latest_alike = [&]() -> Pause* {
        for (std::size_t at = pauses_.size(); at-- > 0;) {
            if (pauses_[at].kind == pause.kind && pauses_[at].collector == pause.collector) {
                return &pauses_[at];
            }
        }
        return nullptr;
    };
    if (Pause* same_kind = pauses_.size() < most_pauses ? nullptr : latest_alike()) {
        pause.length = {pause.length.value + same_kind->length.value,
                        combined(pause.length.bound, same_kind->length.bound)};
        pause.count += same_kind->count;
        pause.cause.clear();
        *same_kind = std::move(pause);
    } else if (pauses_.size() < 2 * most_pauses) {
        pauses_.push_back(std::move(pause));
    }
}

std::vector<Pause> PauseQueue::take() {
    std::ranges::stable_sort(pauses_, {}, [](const Pause& pause) { return pause.end.value; });
    return std::exchange(pauses_, {});
}

void FollowPace::update(std::chrono::steady_clock::time_point now, std::int64_t new_stops) {
    quiet_for_ = now - last_stop_.value_or(now);
    if (new_stops > 0 || !last_stop_) {
        // It speeds up at once, and slows down step by step.
        const Seconds gap = quiet_for_ / std::max<std::int64_t>(new_stops, 1);
        usual_gap_ = std::min<Seconds>(gap, usual_gap_ * 1.5 + std::chrono::milliseconds{20});
        last_stop_ = now;
        quiet_for_ = {};
    }
}

std::chrono::nanoseconds FollowPace::period() const {
    constexpr int looks_between_stops = 8;
    constexpr std::chrono::milliseconds longest{1280};
    std::chrono::microseconds period = shortest_;
    while (period < longest && 2 * period * looks_between_stops <= std::max(usual_gap_, quiet_for_)) {
        period *= 2;
    }
    return period;
}

}  // namespace pdstat
