#include "collectors/cpu_groups.hpp"

#include <perfdata/error.hpp>

#include <algorithm>
#include <utility>

#include "collectors/publishing.hpp"
#include "perfdata/format/names.hpp"
#include "perfdata/os/thread_exit.hpp"
#include "perfdata/writer/process_state.hpp"

namespace perfdata {
namespace detail {
namespace {

using std::chrono::nanoseconds;

// In the order of ThreadGroup.
constexpr std::array standard_names{names::group::parallel_workers, names::group::conc_mark,
                                    names::group::conc_refine,      names::group::service,
                                    names::group::mutator,          names::group::vm,
                                    names::group::conc_dedup,       names::group::jit_compiler};

/// A thread's seat in the group that it joined.
struct Membership {
    std::shared_ptr<CpuAccount> account;
    CpuAccount::SeatNumber seat;
};

// Raw storage, because the first use of a thread_local with a destructor allocates.
[[gnu::tls_model("initial-exec")]] constinit thread_local Membership* membership = nullptr;
[[gnu::tls_model("initial-exec")]] alignas(
    Membership) constinit thread_local std::array<std::byte, sizeof(Membership)> membership_storage{};

void leave_group(void* /*unused*/) noexcept {
    if (Membership* leaving = std::exchange(membership, nullptr)) {
        leaving->account->leave(leaving->seat, os::own_cpu_clock(), os::own_cpu_time());
        std::destroy_at(leaving);
    }
}

const os::ThreadExitHook& exit_hook() noexcept {
    static const os::ThreadExitHook hook{leave_group};
    return hook;
}

}  // namespace

void publish_cpu_time(const NameSpace& names, std::string_view name, const nanoseconds& reading) {
    if (os::read_cpu_clock(os::own_cpu_clock())) {
        publish_total(names, name, reading);
    }
}

CpuGroupState::CpuGroupState(std::string_view last_name)
    : name{last_name}, does_gc_work{names::group::does_gc_work(last_name)} {}

bool CpuGroupState::was_used() const noexcept {
    return account.was_used() || std::ranges::any_of(scopes, &CpuAccount::was_used);
}

nanoseconds CpuGroupState::total() noexcept {
    nanoseconds sum = account.total();
    for (CpuAccount& visitors : scopes) {
        sum += visitors.total();
    }
    return sum;
}

CpuGroups::CpuGroups(NameSpace names) : names_{std::move(names)} {
    exit_hook();
    for (const std::string_view name : standard_names) {
        groups_.at(size_++) = std::make_unique<CpuGroupState>(name);
    }
    standard(ThreadGroup::gc_mutator).scopes = mutators_;
}

void CpuGroups::publish() {
    publish_cpu_time(names_, names::gc_groups_cpu, gc_groups_reading_);
    publish_cpu_time(names_, names::gc_cpu, gc_reading_);
}

void CpuGroups::prepare_tick() {
    gc_groups_reading_ = gc_reading_ = {};
    for (const auto& group : all()) {
        if (!group->was_used()) {
            continue;
        }
        group->reading = group->total();
        gc_groups_reading_ += names::group::is_gc_group(group->name) ? group->reading : nanoseconds{};
        gc_reading_ += group->does_gc_work ? group->reading : nanoseconds{};
        if (!std::exchange(group->is_published, true)) {
            publish_cpu_time(names_, std::string{names::group_cpu_prefix} + group->name, group->reading);
        }
    }
}

CpuGroupState& CpuGroups::find_or_add(std::string_view name) {
    // The counter is made later, so its name is checked now.
    std::ignore = names_.name_space(std::string{names::group_cpu_prefix}.append(name));
    if (name.find('.') != std::string_view::npos) {
        throw Error{Errc::invalid_argument, "the name of a thread group cannot have a dot"};
    }
    const auto lock = lock_writer();
    for (const auto& group : all()) {
        if (group->name == name) {
            return *group;
        }
    }
    if (size_ == groups_.size()) {
        throw Error{Errc::limit_exceeded, "there can be 64 thread groups at most"};
    }
    groups_.at(size_) = std::make_unique<CpuGroupState>(name);
    return *groups_.at(size_++);
}

nanoseconds CpuGroups::gc_cpu_time() const noexcept {
    nanoseconds sum{};
    for (const auto& group : all()) {
        sum += group->does_gc_work ? group->total() : nanoseconds{};
    }
    return sum;
}

}  // namespace detail

bool CpuGroup::join() const noexcept {
    const clockid_t clock = os::own_cpu_clock();
    if (const auto* present = groups_->group_of(clock)) {
        return present == group_;
    }
    const auto seat = group_->account.enter(clock, {});
    if (seat) {
        // It may still be in a group of an earlier region, or of the parent process.
        detail::leave_group(nullptr);
        detail::membership =
            new (detail::membership_storage.data()) detail::Membership{{groups_, &group_->account}, *seat};
        detail::exit_hook().arm(detail::membership);
    }
    return seat.has_value();
}

bool CpuGroup::adopt(pid_t thread_id) const noexcept {
    const clockid_t clock = os::cpu_clock_of(thread_id);
    if (thread_id <= 0 || clock >= 0 || !os::read_cpu_clock(clock)) {
        return false;
    }
    const auto* present = groups_->group_of(clock);
    return present != nullptr ? present == group_ : group_->account.enter(clock, {}).has_value();
}

std::chrono::nanoseconds CpuGroup::cpu_time() const noexcept { return group_->total(); }

}  // namespace perfdata
