#include "collectors/cpu_groups.hpp"

#include <perfdata/error.hpp>

#include <memory>
#include <utility>

#include "perfdata/format/names.hpp"
#include "perfdata/os/thread_exit.hpp"
#include "perfdata/writer/process_state.hpp"

namespace perfdata {
namespace detail {
namespace {

using std::chrono::nanoseconds;

// In the order of ThreadGroup.
constexpr std::array standard_group_names{names::group::parallel_workers, names::group::conc_mark,
                                          names::group::conc_refine,      names::group::service,
                                          names::group::mutator,          names::group::vm,
                                          names::group::conc_dedup,       names::group::jit_compiler};

/// What a thread that has joined a group needs in order to leave it when it exits.
struct Membership {
    std::shared_ptr<CpuAccount> account;
    CpuAccount::SlotNumber slot;
    clockid_t clock;
};

// Raw storage, because the first use of a thread_local with a destructor allocates.
[[gnu::tls_model("initial-exec")]] constinit thread_local Membership* membership = nullptr;
[[gnu::tls_model("initial-exec")]] alignas(
    Membership) constinit thread_local std::array<std::byte, sizeof(Membership)> membership_storage{};

void leave_group(void* /*unused*/) noexcept {
    if (Membership* leaving = std::exchange(membership, nullptr)) {
        // After a fork the thread has another clock, and the slot may be another thread's.
        if (leaving->clock == os::own_cpu_clock()) {
            leaving->account->leave(leaving->slot, leaving->clock, os::own_cpu_time());
        }
        std::destroy_at(leaving);
    }
}

const os::ThreadExitHook& membership_exit_hook() noexcept {
    static const os::ThreadExitHook hook{leave_group};
    return hook;
}

}  // namespace

CpuGroups::CpuGroups(Readings& readings) : readings_{readings} {
    membership_exit_hook();
    for (const std::string_view name : standard_group_names) {
        const auto visitors =
            std::span{mutators_}.first(name == names::group::mutator ? mutators_.size() : 0);
        add(name, visitors);
    }
}

void CpuGroups::publish() {
    readings_.publish_cpu_time(names::gc_groups_cpu, gc_groups_reading_);
    readings_.publish_cpu_time(names::gc_cpu, gc_reading_);
}

void CpuGroups::prepare_tick() {
    gc_groups_reading_ = gc_reading_ = {};
    for (CpuGroupState* group : all()) {
        group->reading = total_of(*group);
        gc_groups_reading_ += names::group::is_gc_group(group->name) ? group->reading : nanoseconds{};
        gc_reading_ += group->does_gc_work ? group->reading : nanoseconds{};
        if ((group->reading > nanoseconds{} || group->was_used()) &&
            !std::exchange(group->is_published, true)) {
            readings_.publish_cpu_time(std::string{names::group_cpu_prefix} + group->name, group->reading);
        }
    }
}

void CpuGroups::enter_child(Totals totals) noexcept {
    for (CpuAccount& mutators : mutators_) {
        mutators.enter_child(totals);
    }
    for (CpuGroupState* group : all()) {
        group->enter_child(totals);
    }
    named_threads.enter_child();
}

CpuGroupState& CpuGroups::find_or_add(std::string_view name) {
    // The counter is made later, so its name is checked now.
    std::ignore = readings_.names.name_space(std::string{names::group_cpu_prefix}.append(name));
    if (name.contains('.')) {
        throw Error{Errc::invalid_argument, "the name of a thread group cannot have a dot"};
    }
    const auto lock = lock_writer();
    for (CpuGroupState* group : all()) {
        if (group->name == name) {
            return *group;
        }
    }
    if (size_ == groups_.size()) {
        throw Error{Errc::limit_exceeded, "there can be 64 thread groups at most"};
    }
    return add(name, {});
}

/// Threads without the lock see the group only once it is whole.
CpuGroupState& CpuGroups::add(std::string_view name, std::span<CpuAccount> visitors) {
    groups_.at(size_) = &storage_.at(size_).emplace(name, visitors);
    return *groups_.at(size_++);
}

bool CpuGroups::adopt(CpuGroupState& group, pid_t thread) const noexcept {
    const clockid_t clock = os::cpu_clock_of(thread);
    if (thread <= 0 || clock >= 0 || !os::read_cpu_clock(clock)) {
        return false;
    }
    const CpuGroupState* present = group_of(clock);
    return present != nullptr ? present == &group : group.admit(clock).has_value();
}

nanoseconds CpuGroups::total_of(CpuGroupState& group) const noexcept {
    nanoseconds total = group.used();
    if (!group.does_gc_work) {
        total -= group.charged(std::nullopt);
    } else if (&group == &standard(ThreadGroup::gc_mutator)) {
        for (CpuGroupState* pool : all()) {
            total += pool->does_gc_work ? nanoseconds{} : pool->charged(std::nullopt);
        }
    }
    return nanoseconds{raise_to(group.highest_total, total.count())};
}

nanoseconds CpuGroups::gc_cpu_time() const noexcept {
    nanoseconds sum{};
    for (CpuGroupState* group : all()) {
        sum += group->does_gc_work ? total_of(*group) : nanoseconds{};
    }
    return sum;
}

}  // namespace detail

bool CpuGroup::join() const noexcept {
    const clockid_t clock = os::own_cpu_clock();
    if (const auto* present = groups_->group_of(clock)) {
        return present == group_;
    }
    const auto slot = group_->admit(clock);
    if (slot) {
        // It may still be in a group of an earlier region, or of the parent process.
        detail::leave_group(nullptr);
        detail::membership = new (detail::membership_storage.data())
            detail::Membership{{groups_, &group_->members}, *slot, clock};
        detail::membership_exit_hook().arm(detail::membership);
    }
    return slot.has_value();
}

bool CpuGroup::adopt(pid_t thread_id) const noexcept { return groups_->adopt(*group_, thread_id); }

void CpuGroup::adopt_named(std::string_view prefix) const {
    groups_->named_threads.add(
        prefix, [groups = groups_.get(), group = group_](pid_t thread) { groups->adopt(*group, thread); });
}

std::chrono::nanoseconds CpuGroup::cpu_time() const noexcept { return groups_->total_of(*group_); }

}  // namespace perfdata
