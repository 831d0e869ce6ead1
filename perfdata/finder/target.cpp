#include "perfdata/finder/target.hpp"

#include <fmt/format.h>

#include <cerrno>

#include "perfdata/finder/search.hpp"
#include "perfdata/format/names.hpp"
#include "perfdata/os/text.hpp"
#include "perfdata/reader/backoff.hpp"

namespace perfdata::finder {
namespace {

using namespace std::chrono_literals;

Error nothing_found(pid_t pid, bool denied) {
    if (denied) {
        return {Errc::permission_denied,
                fmt::format(
                    "permission denied: it belongs to {0} and has no region file that we may read; run as "
                    "{0}, or as root with CAP_SYS_PTRACE",
                    proc::user_name(proc::read_user(pid).value_or(0)))};
    }
    return {Errc::no_region,
            "not a JVM, and it publishes no counters; `pdstat ps` lists the processes that can be read"};
}

}  // namespace

Target::Target(pid_t pid, const reader::Limits& limits, std::optional<Access> access)
    : pid_{pid}, limits_{limits}, access_{std::move(access)} {
    const auto stat = stat_if_alive();
    if (!stat) {
        throw Error{Errc::no_such_process, "no such process; `pdstat ps` lists those that can be read"};
    }
    stat_ = *stat;
    if (!access_) {
        relocate();
    }
}

const Snapshot& Target::sample() {
    for (reader::Backoff backoff;;) {
        try {
            if (failing_ || !access_) {
                relocate();
            }
            if (try_sample() || try_sample()) {
                failing_ = false;
                return snapshot();
            }
            throw Error{Errc::no_region, "it has closed its region"};
        } catch (const Error& error) {
            check_process();
            // What failed last time too is not waited for again.
            const bool hopeless = failing_ && !backoff.has_waited();
            failing_ = true;
            if (hopeless || !backoff.wait(patience_with(error))) {
                throw;
            }
        }
    }
}

/// False if the region had moved, in which case it has been searched for.
bool Target::try_sample() {
    if (!access_ || !access_->reopen()) {
        access_.reset();
        relocate();
        return false;
    }
    reader::check_capacity(access_->bytes);
    const Snapshot& taken = sampler_.sample({.fd = access_->file.get(),
                                             .offset = access_->location.memory.value_or(Extent{}).start,
                                             .capacity = static_cast<std::size_t>(access_->bytes),
                                             .live = true,
                                             .writer = pid_},
                                            limits_);
    // Only a check after the copy shows that the bytes were this process's.
    check_process();
    const auto last_tick = taken.integer(names::last_tick);
    heals_ = last_tick.has_value();
    if (access_ && last_tick != 0 && taken.freshness() == Freshness::current) {
        return true;
    }
    return !relocate() && last_tick != 0;
}

/// Whether the region is now somewhere else.
bool Target::relocate() {
    Finding finding;
    try {
        TempFiles temp_files;
        finding = search(pid_, temp_files);
        if (!finding.access) {
            throw nothing_found(pid_, finding.denied);
        }
    } catch (const Error& error) {
        check_process();
        // A file that we hold stays readable after it has been deleted, when it could not be opened again.
        if (error.code() == Errc::permission_denied && access_ && access_->file) {
            return false;
        }
        access_.reset();
        throw;
    }
    const bool moved = !access_ || access_->location != finding.access->location;
    if (moved) {
        sampler_.forget();
    }
    access_ = std::move(finding.access);
    return moved;
}

std::optional<proc::Stat> Target::stat_if_alive() {
    if (!stat_file_) {
        stat_file_ = proc::open_stat(pid_);
    }
    if (!stat_file_ && (errno == EMFILE || errno == ENFILE || errno == ENOMEM)) {
        throw Error{Errc::system, "cannot read its state: " + os::describe_error(errno)};
    }
    const auto stat = proc::read_stat(stat_file_);
    return stat && (!stat->exiting || proc::live_thread(pid_)) ? stat : std::nullopt;
}

/// Throws if the process has ended, and drops the region if it now runs another program.
void Target::check_process() {
    const auto stat = stat_if_alive();
    if (!stat || stat->start_time != stat_.start_time) {
        throw Error{Errc::no_such_process, "the process has ended"};
    }
    if (!stat->exiting && stat->image != stat_.image) {
        access_.reset();
    }
    stat_ = *stat;
}

std::chrono::milliseconds Target::patience_with(const Error& error) const {
    if (dynamic_cast<const reader::NotReady*>(&error) != nullptr) {
        return limits_.start_up;
    }
    if (stat_.stopped || (error.code() != Errc::bad_region && error.code() != Errc::no_region)) {
        return 0ms;
    }
    // Any writer may be caught creating its region or an entry, or closing the region as it exits.
    return heals_ && error.code() == Errc::bad_region ? limits_.patience : limits_.patience / 16;
}

void Target::close() noexcept {
    stat_file_ = {};
    if (access_) {
        access_->file = {};
    }
}

}  // namespace perfdata::finder
