#include "jstat_like/sources/process_probe.hpp"

#include "jstat_like/common/grid.hpp"
#include "jstat_like/runtimes/unsupported.hpp"
#include "jstat_like/sample/rounding.hpp"
#include "perfdata/finder/mapped_region.hpp"
#include "perfdata/finder/search.hpp"
#include "perfdata/proc/process.hpp"
#include "perfdata/reader/backoff.hpp"

namespace pdstat {
namespace {

namespace proc = perfdata::proc;
using namespace std::chrono_literals;
using perfdata::Errc;
using perfdata::Error;

/// The thread whose `/proc` directory shows the process's memory and files.
pid_t visible_thread(pid_t pid, const proc::Stat& stat) {
    return stat.exiting ? proc::live_thread(pid).value_or(pid) : pid;
}

/// A copy of the region as it is now. If we lose the CPU just after copying, a pause that was in progress
/// would seem to have lasted until we got it back, so the copy is then taken again.
const perfdata::Snapshot& fresh_copy(perfdata::finder::Target& region) {
    constexpr auto longest_delay = 2ms;
    const auto began = std::chrono::steady_clock::now();
    const perfdata::Snapshot& copy = region.sample();
    const bool is_late = std::chrono::steady_clock::now() - began > longest_delay;
    return is_late && copy.freshness() == perfdata::Freshness::current ? region.sample() : copy;
}

}  // namespace

std::unique_ptr<ProcessProbe> ProcessProbe::find(pid_t pid, const Wanted& wanted,
                                                 const perfdata::reader::Limits& limits,
                                                 perfdata::finder::TempFiles& temp_files) {
    perfdata::finder::Finding finding = perfdata::finder::search(pid, temp_files);
    if (finding.access) {
        auto probe = std::make_unique<ProcessProbe>(pid, wanted);
        probe->region_.emplace(pid, limits, std::move(finding.access));
        return probe;
    }
    auto runtime =
        !finding.denied && proc::has_threads(pid) ? recognise_runtime({.pid = pid}, wanted) : nullptr;
    const auto stat = runtime ? proc::read_stat(pid) : std::nullopt;
    if (!stat) {
        return nullptr;
    }
    auto probe = std::make_unique<ProcessProbe>(pid, wanted);
    probe->stat_ = *stat;
    probe->key_ = probe->key_of({});
    probe->program_.emplace(std::move(runtime), wanted);
    return probe;
}

std::unique_ptr<ProcessProbe> ProcessProbe::attach(pid_t pid, const Wanted& wanted) {
    const perfdata::reader::Limits limits;
    const auto stat = proc::read_stat(pid);
    const auto patience = stat ? stat->start_time + limits.start_up - proc::time_since_boot() : 0ns;
    perfdata::reader::Backoff backoff;
    do {
        try {
            perfdata::finder::TempFiles temp_files;
            if (auto probe = find(pid, wanted, limits, temp_files)) {
                return probe;
            }
        } catch (const Untraceable&) {
            throw;
        } catch (const Error& error) {
            // A JVM that has not made its file yet looks like one that never will.
            const bool may_pass = error.code() == Errc::no_region || error.code() == Errc::permission_denied;
            if (!may_pass || !backoff.wait(patience)) {
                throw;
            }
        }
    } while (proc::live_thread(pid) && backoff.wait(patience));
    // The finder says best what is wrong with a process that has no region.
    auto probe = std::make_unique<ProcessProbe>(pid, wanted);
    probe->region_.emplace(pid, limits);
    return probe;
}

std::unique_ptr<ProcessProbe> ProcessProbe::through_memory(pid_t pid, const Wanted& wanted) {
    proc::Maps maps{pid};
    auto access =
        perfdata::finder::open_mapped_file({pid, pid}, maps, perfdata::finder::Reach::through_memory);
    if (!access) {
        return nullptr;
    }
    auto probe = std::make_unique<ProcessProbe>(pid, wanted);
    probe->region_.emplace(pid, perfdata::reader::Limits{.patience = {}, .start_up = {}}, std::move(access));
    return probe;
}

Look ProcessProbe::take_look() {
    const perfdata::Snapshot* snapshot = region_ ? &fresh_copy(*region_) : nullptr;
    const auto stat = region_ ? region_->stat() : proc::read_stat(pid_);
    if (!stat ||
        (!region_ && (stat->start_time != stat_.start_time || (stat->exiting && !proc::live_thread(pid_))))) {
        throw Error{Errc::no_such_process, "the process has ended"};
    }
    // The image can no longer be read once the main thread has ended.
    const std::uint64_t image = stat->exiting ? stat_.image : stat->image;
    stat_ = *stat;
    stat_.image = image;
    return {.pid = visible_thread(pid_, stat_),
            .region = snapshot,
            .time = Clock::now(),
            .wall_time = std::chrono::system_clock::now(),
            .uptime = proc::time_since_boot() - stat_.start_time};
}

ProcessKey ProcessProbe::key_of(const Look& look) const {
    // A multiplicative hash, so that the key does not tell the addresses that the image is made of.
    constexpr std::uint64_t scrambler = 0x9E37'79B9'7F4A'7C15;
    const std::uint64_t program = stat_.image ^ (look.region != nullptr ? region_birthmark(*look.region) : 0);
    return {.pid = pid_,
            .start_time = stat_.start_time,
            .program = static_cast<std::uint32_t>(program * scrambler >> 32U)};
}

Sample ProcessProbe::sample(HostReadings& host) {
    follow_due_ = Clock::time_point::max();
    Look look = take_look();
    if (const ProcessKey key = key_of(look); !program_ || key != key_) {
        auto runtime = recognise_runtime(look, wanted_);
        if (!runtime) {
            throw Error{Errc::no_region, "it now runs a program that has no figures to read"};
        }
        key_ = key;
        program_.emplace(std::move(runtime), wanted_);
        kernel_ = KernelMeter{pid_, wanted_};
    }
    Sample sample{.key = key_, .time = look.wall_time, .uptime = look.uptime};
    const OpenThreads threads = kernel_.read(look, host, sample);
    look.tasks = threads.tasks.get();
    look.new_threads = threads.new_threads;
    program_->read(look, kernel_.cgroups(), sample);
    if (wanted_.activity && region_) {
        further_.add_to(sample.application, look, stat_.thread_count, wanted_);
    }

    sample.resources.threads = stat_.thread_count;
    sample.resources.resident = stat_.resident_bytes > 0 ? std::optional{stat_.resident_bytes} : std::nullopt;
    if (const auto user = wanted_.names ? proc::read_user(pid_) : std::nullopt) {
        sample.description.user = host.user_name(*user);
    }
    plan_follow(look.time);
    round_times(sample);
    return sample;
}

void ProcessProbe::follow() try {
    const Look look = take_look();
    follow_due_ = Clock::time_point::max();
    if (program_ && key_of(look) == key_) {
        program_->runtime().follow(look);
        plan_follow(look.time);
    }
} catch (const Error&) {
    follow_due_ = Clock::time_point::max();
}

/// On a grid that all processes share, so that one wake-up serves many.
void ProcessProbe::plan_follow(Clock::time_point now) {
    const auto period = program_ ? program_->runtime().follow_period() : std::nullopt;
    follow_due_ = period ? Grid{{}, *period}.after(now) : Clock::time_point::max();
}

void ProcessProbe::close() noexcept {
    if (region_) {
        region_->close();
    }
}

bool ProcessProbe::runs_same_program() const {
    const auto stat = proc::read_stat(pid_);
    return stat && stat->start_time == stat_.start_time && !stat->exiting && stat->image == stat_.image;
}

Ended ProcessProbe::ending(HostReadings& host) const {
    Ended ended{.key = key_,
                .oom_killed = kernel_.has_new_oom_kill(host),
                .pauses = program_ ? program_->runtime().take_last_pauses() : std::vector<Pause>{}};
    round_times(ended);
    return ended;
}

SkipReason reason_for(const Error& error) {
    switch (error.code()) {
        case Errc::permission_denied:
            return SkipReason::permission;
        case Errc::bad_region:
            return dynamic_cast<const Unsupported*>(&error) != nullptr ? SkipReason::unsupported
                                                                       : SkipReason::damaged;
        case Errc::limit_exceeded:
            return SkipReason::too_large;
        case Errc::no_region:
        case Errc::no_such_process:
            return SkipReason::vanished;
        default:
            return SkipReason::unreadable;
    }
}

}  // namespace pdstat
