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

}  // namespace pdstat
