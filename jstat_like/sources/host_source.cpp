// Every process on this machine.
#include <algorithm>
#include <atomic>
#include <exception>
#include <map>
#include <mutex>
#include <utility>

#include "jstat_like/runtimes/unsupported.hpp"
#include "jstat_like/sources/guard.hpp"
#include "jstat_like/sources/memory_budget.hpp"
#include "jstat_like/sources/open.hpp"
#include "jstat_like/sources/process_probe.hpp"
#include "perfdata/proc/process.hpp"

namespace pdstat {
namespace {

using perfdata::Errc;
using perfdata::Error;

/// A process that has given a sample, or may yet.
struct Member {
    std::unique_ptr<ProcessProbe> probe{};
    std::optional<ProcessKey> key{};               // of its latest sample
    std::unique_ptr<MemoryBudget::Part> memory{};  // from its first sample on
};

/// The work on one pid. A thread that hangs touches only its own visit.
struct Visit {
    pid_t pid = 0;
    Member member{};
    std::unique_ptr<Sample> sample{};
    std::unique_ptr<Skipped> skipped{};
    std::unique_ptr<Ended> ended{};
    std::atomic_flag is_over{};
};

/// Passes samples to a function, one at a time, until it is closed.
class Handover {
public:
    explicit Handover(SampleUse use) : use_{std::move(use)} {}

    /// Leaves the sample where it is if there is no function.
    void offer(std::unique_ptr<Sample>& sample) {
        const std::scoped_lock lock{mutex_};
        try {
            if (use_ && sample) {
                use_(std::move(*std::exchange(sample, nullptr)));
            }
        } catch (const std::exception&) {
            failure_ = std::current_exception();
        }
    }

    /// Returns what the function has thrown, if anything.
    [[nodiscard]] std::exception_ptr close() {
        const std::scoped_lock lock{mutex_};
        use_ = nullptr;
        return failure_;
    }

private:
    std::mutex mutex_;
    SampleUse use_;
    std::exception_ptr failure_;
};

/// One pass over some processes. A thread that hangs keeps it alive.
class Round {
public:
    Round(std::size_t count, const Wanted& wanted, std::shared_ptr<HostReadings> host,
          std::shared_ptr<MemoryBudget> budget, SampleUse use)
        : visits(count),
          handover{std::move(use)},
          wanted_{wanted},
          host_{std::move(host)},
          budget_{std::move(budget)} {}

    void take_sample(Visit& visit) {
        // The pid of a member that has ended may already be another process's.
        const bool was_known = visit.member.probe != nullptr;
        attempt(visit);
        if (was_known && !visit.member.probe && !visit.skipped) {
            attempt(visit);
        }
        if (visit.member.probe) {
            keep_within_budget(visit);
        }
        handover.offer(visit.sample);
    }

    std::vector<Visit> visits;
    Handover handover;

private:
    void attempt(Visit& visit) try {
        auto& [probe, key, memory] = visit.member;
        if (!probe) {
            const perfdata::reader::Limits limits{
                .bytes = wanted_.most_region_bytes, .patience = wanted_.patience, .start_up = {}};
            probe = ProcessProbe::find(visit.pid, wanted_, limits, temp_files_);
        }
        if (probe) {
            visit.sample = std::make_unique<Sample>(probe->sample(*host_));
            if (const auto before = std::exchange(key, visit.sample->key); before && before != key) {
                visit.ended = std::make_unique<Ended>(Ended{*before});
            }
        }
    } catch (const Error& error) {
        if (error.code() == Errc::no_such_process || error.code() == Errc::no_region) {
            let_go(visit);
        } else {
            skip(visit, reason_for(error), error.what());
            visit.skipped->has_region &= dynamic_cast<const Untraceable*>(&error) == nullptr;
        }
    } catch (const std::exception& error) {
        skip(visit, SkipReason::unreadable, error.what());
    }

    void keep_within_budget(Visit& visit) {
        auto& [probe, key, memory] = visit.member;
        if (!key) {
            visit.member = {};  // It has no totals to continue yet.
            return;
        }
        const bool is_new = !memory;
        if (is_new) {
            memory = std::make_unique<MemoryBudget::Part>(budget_);
        }
        const perfdata::Snapshot* region = probe->region();
        if (visit.sample
                ? memory->fit(*visit.sample, region != nullptr ? region->bytes().size() : 0)
                : memory->grow_to(region != nullptr ? std::min(region->capacity(), wanted_.most_region_bytes)
                                                    : 0)) {
            return;
        }
        if (!is_new && !visit.ended) {
            visit.ended = std::make_unique<Ended>(Ended{*key});
        }
        visit.member = {};
        if (std::exchange(visit.sample, nullptr)) {
            skip(visit, SkipReason::too_large, "the memory for its user's processes, or for all, is used up");
        }
    }

    void let_go(Visit& visit) {
        if (const Member member = std::exchange(visit.member, {}); member.key) {
            visit.ended = std::make_unique<Ended>(member.probe->ending(*host_));
            if (member.probe->runs_same_program()) {
                skip(visit, SkipReason::vanished, "its counters have vanished");
            }
        }
    }

    static void skip(Visit& visit, SkipReason reason, std::string message) {
        visit.skipped = std::make_unique<Skipped>(Skipped{.pid = visit.pid,
                                                          .reason = reason,
                                                          .message = std::move(message),
                                                          .has_region = reason != SkipReason::unsupported});
    }

    Wanted wanted_;
    std::shared_ptr<HostReadings> host_;
    std::shared_ptr<MemoryBudget> budget_;
    perfdata::finder::TempFiles temp_files_;
};

class HostSource final : public FrameSource {
public:
    HostSource(const Wanted& wanted, SampleUse use) : wanted_{wanted}, use_{std::move(use)} {}

    std::optional<Frame> read() override {
        std::vector<pid_t> pids = perfdata::proc::list_processes();
        if (pids.empty()) {
            throw Error{Errc::system, "cannot list processes; mount /proc"};
        }
        Frame frame{.time = std::chrono::system_clock::now()};
        take_back_returned(frame);
        // A member that is no longer listed is visited too, to learn how it ended.
        const auto listed = static_cast<std::ptrdiff_t>(pids.size());
        for (const auto& [pid, member] : members_) {
            if (!std::binary_search(pids.begin(), pids.begin() + listed, pid)) {
                pids.push_back(pid);
            }
        }
        std::erase_if(pids, [this](pid_t pid) { return hanging_.contains(pid); });

        host_->begin_frame();
        frame.samples.reserve(use_ ? 0 : members_.size());
        visit_all(
            pids, [](Round& round, Visit& visit) { round.take_sample(visit); },
            [&frame](Visit& visit) { collect(visit, frame); });
        for (const auto& [pid, visit] : hanging_) {
            frame.skipped.push_back(
                {.pid = pid, .reason = SkipReason::hanging, .message = std::string{hang_message}});
        }
        std::ranges::sort(frame.skipped, {}, &Skipped::pid);
        return frame;
    }

    Clock::time_point follow() override {
        if (const auto now = Clock::now(); now >= follow_due_) {
            std::vector<pid_t> pids;
            for (const auto& [pid, member] : members_) {
                if (member.probe->follow_due() <= now) {
                    pids.push_back(pid);
                }
            }
            visit_all(
                pids, [](Round& /*round*/, Visit& visit) { visit.member.probe->follow(); },
                [](Visit& /*visit*/) {});
        }
        return follow_due_;
    }

private:
    static void collect(Visit& visit, Frame& frame) {
        if (visit.sample) {
            frame.samples.push_back(std::move(*std::exchange(visit.sample, nullptr)));
        }
        if (visit.skipped) {
            frame.skipped.push_back(std::move(*visit.skipped));
        }
        if (visit.ended) {
            frame.ended.push_back(std::move(*visit.ended));
        }
    }

    /// Does `work` for each pid under the guard, and gives `finish` each visit that did not hang.
    void visit_all(const std::vector<pid_t>& pids, void (*work)(Round&, Visit&),
                   const std::function<void(Visit&)>& finish) {
        const auto round = std::make_shared<Round>(pids.size(), wanted_, host_, budget_, use_);
        for (std::size_t at = 0; at < pids.size(); ++at) {
            round->visits[at].pid = pids[at];
            if (auto known = members_.extract(pids[at])) {
                round->visits[at].member = std::move(known.mapped());
            }
        }
        const std::vector<std::size_t> stuck = guarded_loop(
            pids.size(), hang_limit,
            [round, work](std::size_t at) {
                Visit& visit = round->visits[at];
                work(*round, visit);
                if (visit.member.probe) {
                    visit.member.probe->close();
                }
                visit.is_over.test_and_set();
            },
            use_ ? Saving::cpu : Saving::time);
        const std::exception_ptr failure = round->handover.close();
        for (std::size_t at = 0; at < pids.size(); ++at) {
            Visit& visit = round->visits[at];
            if (std::ranges::binary_search(stuck, at)) {
                hanging_.emplace(visit.pid, std::shared_ptr<Visit>{round, &visit});
            } else {
                finish(visit);
                keep(visit);
            }
        }
        follow_due_ = Clock::time_point::max();
        for (const auto& [pid, member] : members_) {
            follow_due_ = std::min(follow_due_, member.probe->follow_due());
        }
        if (failure) {
            std::rethrow_exception(failure);
        }
    }

    void keep(Visit& visit) {
        if (visit.member.probe) {
            members_.emplace(visit.pid, std::move(visit.member));
        }
    }

    /// A visit that has stopped hanging has a sample that is too old to use.
    void take_back_returned(Frame& frame) {
        std::erase_if(hanging_, [&](const auto& entry) {
            Visit& visit = *entry.second;
            if (!visit.is_over.test()) {
                return false;
            }
            visit.sample.reset();
            visit.skipped.reset();
            collect(visit, frame);
            keep(visit);
            return true;
        });
    }

    Wanted wanted_;
    SampleUse use_;
    std::shared_ptr<HostReadings> host_ = std::make_shared<HostReadings>();
    std::shared_ptr<MemoryBudget> budget_ = std::make_shared<MemoryBudget>(wanted_.most_kept_bytes);
    std::map<pid_t, Member> members_;
    std::map<pid_t, std::shared_ptr<Visit>> hanging_;
    Clock::time_point follow_due_ = Clock::time_point::max();
};

}  // namespace

std::unique_ptr<FrameSource> open_host(const Wanted& wanted, SampleUse use) {
    return std::make_unique<HostSource>(wanted, std::move(use));
}

}  // namespace pdstat
