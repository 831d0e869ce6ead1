#include "collectors/ledger.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace perfdata::detail {

using std::chrono::nanoseconds;

void Ledger::begin(CollectorNumber collector, Activity activity, CauseId cause, nanoseconds now) noexcept {
    Account& account = accounts[collector];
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

std::optional<FinishedPause> Ledger::end(CollectorNumber collector, Activity activity,
                                         nanoseconds now) noexcept {
    Account& account = accounts[collector];
    Open& open = account.open(activity);
    if (open.scopes == 0) {
        return std::nullopt;
    }
    last_cause = open.cause;
    last_end = now;
    if (--open.scopes > 0 || activity != Activity::pause) {
        return std::nullopt;
    }
    account.last_exit = now;
    account.pause_time += now - account.last_entry;
    if (--paused_collectors > 0) {
        return std::nullopt;
    }
    const nanoseconds length = now - paused_since;
    finished_time += length;
    longest = std::max(longest, length);
    const auto* bound = std::ranges::find_if(pause_bucket_bounds, [&](auto most) { return length <= most; });
    ++finished[static_cast<std::size_t>(bound - pause_bucket_bounds.begin())];
    return FinishedPause{++finished_count, collector, open.cause, paused_since, length};
}

void Ledger::decide(CollectorNumber collector) noexcept {
    Account& from = accounts[undecided];
    Account& to = accounts[collector];
    if (std::exchange(from.pauses.scopes, 0) == 0) {
        return;
    }
    // The collector's time has what came before the end of its last pause already.
    const nanoseconds entry = std::max(from.last_entry, to.last_exit);
    to.pauses.cause = from.pauses.cause;
    if (to.pauses.scopes++ > 0) {
        to.last_entry = std::min(to.last_entry, entry);
        --paused_collectors;
    } else {
        to.last_entry = entry;
    }
}

void Ledger::abandon(CollectorNumber collector) noexcept {
    Account& account = accounts[collector];
    if (account.pauses.scopes == 0) {
        return;
    }
    if (--account.pauses.scopes > 0) {
        return;
    }
    // Readers take an entry that is later than the exit for a pause in progress.
    account.last_entry = account.last_exit;
    --paused_collectors;
    nanoseconds still_paused_since = nanoseconds::max();
    for (const Account& other : accounts) {
        if (other.pauses.scopes > 0) {
            still_paused_since = std::min(still_paused_since, other.last_entry);
        }
    }
    abandoned_time += std::max(std::min(shown_until, still_paused_since) - paused_since, nanoseconds{});
    paused_since = still_paused_since;
}

void Ledger::abandon_all() noexcept {
    for (CollectorNumber collector = 0; collector < collector_numbers; ++collector) {
        accounts[collector].phases.scopes = 0;
        while (accounts[collector].pauses.scopes > 0) {
            abandon(collector);
        }
    }
}

PauseStatistics Ledger::statistics(nanoseconds now) const noexcept {
    PauseStatistics result{
        .total = finished_time + abandoned_time + (is_paused() ? now - paused_since : nanoseconds{}),
        .in_progress = is_paused(),
        .count = finished_count,
        .finished = finished_time,
        .longest = longest,
        .at_most = {}};
    std::partial_sum(finished.begin(), finished.end() - 1, result.at_most.begin());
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
