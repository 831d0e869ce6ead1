#include "collectors/ledger.hpp"

#include <algorithm>
#include <numeric>

namespace perfdata::detail {

using std::chrono::nanoseconds;

void Ledger::begin(CollectorKind kind, Activity activity, CauseId cause, nanoseconds now) noexcept {
    Account& account = of(kind);
    Open& open = account.open(activity);
    open.cause = cause;
    if (open.scopes++ > 0 || activity != Activity::pause) {
        return;
    }
    account.last_entry = now;
    if (paused_collectors++ == 0) {
        paused_since = now;
    }
}

void Ledger::end(CollectorKind kind, Activity activity, nanoseconds now) noexcept {
    Account& account = of(kind);
    Open& open = account.open(activity);
    last_cause = open.cause;
    if (--open.scopes > 0 || activity != Activity::pause) {
        return;
    }
    account.last_exit = now;
    account.pause_time += now - account.last_entry;
    if (--paused_collectors == 0) {
        const nanoseconds length = now - paused_since;
        finished_time += length;
        longest = std::max(longest, length);
        const auto* bound =
            std::ranges::find_if(pause_bucket_bounds, [&](auto most) { return length <= most; });
        ++finished[static_cast<std::size_t>(bound - pause_bucket_bounds.begin())];
    }
}

PauseStatistics Ledger::statistics(nanoseconds now) const noexcept {
    PauseStatistics result{.total = finished_time + (is_paused() ? now - paused_since : nanoseconds{}),
                           .in_progress = is_paused(),
                           .count = 0,
                           .finished = finished_time,
                           .longest = longest,
                           .at_most = {}};
    std::partial_sum(finished.begin(), finished.end() - 1, result.at_most.begin());
    result.count = result.at_most.back() + finished.back();
    return result;
}

CauseId Ledger::cause() const noexcept {
    for (const auto activity : {&Account::pauses, &Account::phases}) {
        for (const Account& account : accounts) {
            if ((account.*activity).scopes > 0) {
                return (account.*activity).cause;
            }
        }
    }
    return CauseId::no_gc;
}

}  // namespace perfdata::detail
