#include "collectors/cpu_group_state.hpp"

#include <algorithm>

#include "perfdata/format/names.hpp"

namespace perfdata::detail {

using std::chrono::nanoseconds;

CpuGroupState::CpuGroupState(std::string_view last_name, std::span<CpuAccount> visitors)
    : name{last_name},
      does_gc_work{names::group::does_gc_work(last_name)},
      visitors_{visitors},
      is_idle_between_pauses_{names::group::is_gc_group(last_name) && visitors.empty()} {}

std::optional<CpuAccount::SlotNumber> CpuGroupState::admit(clockid_t clock) noexcept {
    // What a pool's thread did before it was found must not be charged to a pause that is open now.
    const nanoseconds before =
        does_gc_work ? nanoseconds{} : os::read_cpu_clock(clock).value_or(nanoseconds{});
    const auto slot = members.enter(clock, before);
    used_before_joining_ += slot ? before.count() : 0;
    return slot;
}

bool CpuGroupState::was_used() const noexcept {
    return members.was_used() || std::ranges::any_of(visitors_, &CpuAccount::was_used);
}

nanoseconds CpuGroupState::metered() noexcept {
    nanoseconds sum = members.total();
    for (CpuAccount& visitors : visitors_) {
        sum += visitors.total();
    }
    // An absentee's clock is read a second time here, which can only make the result a little low.
    sum -= absentees.total();
    return nanoseconds{raise_to(highest_metered_, sum.count())};
}

void CpuGroupState::begin_work(CollectorNumber collector) noexcept {
    meter_.update([&](WorkerMeter& meter) { meter.begin(collector, reader()); });
}

void CpuGroupState::end_work(CollectorNumber collector) noexcept {
    meter_.update([&](WorkerMeter& meter) { meter.end(collector, is_idle_between_pauses_, reader()); });
}

void CpuGroupState::end_undecided_work(CollectorNumber collector) noexcept {
    meter_.update([&](WorkerMeter& meter) { meter.end_undecided(collector, reader()); });
}

void CpuGroupState::expect_work_between_pauses() noexcept {
    is_idle_between_pauses_ = false;
    settle();
}

void CpuGroupState::settle() noexcept {
    if (meter_.load().payers != 0) {
        meter_.update([&](WorkerMeter& meter) { meter.settle(reader()); });
    }
}

nanoseconds CpuGroupState::charged(std::optional<CollectorNumber> collector) noexcept {
    if (!was_used()) {
        return {};
    }
    WorkerMeter meter = meter_.load();
    if (collector ? meter.is_paying(*collector) : meter.payers != 0) {
        const nanoseconds total = metered();
        // A hook may have taken a later reading meanwhile, which then stands.
        meter = meter_.load();
        meter.book(std::max(total, meter.last_total));
    }
    return collector ? meter.charged[*collector] : meter.charged_to_any;
}

void CpuGroupState::enter_child(Totals totals) noexcept {
    members.enter_child(totals);
    absentees.enter_child(totals);
    if (totals == Totals::from_zero) {
        highest_total = highest_metered_ = used_before_joining_ = 0;
    }
    meter_.update([&](WorkerMeter& meter) {
        meter = totals == Totals::from_zero ? WorkerMeter{} : meter;
        meter.scopes = {};
        meter.settle(reader());
    });
}

}  // namespace perfdata::detail
