#include "collectors/ledger.hpp"

#include <numeric>

namespace perfdata::detail {

using std::chrono::nanoseconds;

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
