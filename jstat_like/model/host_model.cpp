#include "jstat_like/model/host_model.hpp"

#include <algorithm>
#include <atomic>
#include <future>

#include "perfdata/finder/guarded_loop.hpp"
#include "perfdata/proc/process.hpp"

namespace pdstat {

namespace finder = perfdata::finder;

const HostMetrics& HostModel::refresh() {
    const finder::Listing& listing = watcher_.refresh();
    host_.skipped = listing.skipped;
    drop_ended(listing);
    user_names_.clear();
    host_.processes.clear();

    std::vector<ProcessModel*> models;
    for (const finder::Process& process : listing.processes) {
        auto member = members_.find(process.pid);
        if (member == members_.end()) {
            const ProcessModel model{LiveProcess{process.pid, process.stat.start_time}};
            member = members_.emplace(process.pid, Member{process.stat, next_serial_++, model}).first;
        }
        const ProcessModel& model = *models.emplace_back(&member->second.model);
        host_.processes.push_back({process, model.metrics(), user_name(process.user), member->second.serial});
    }
    update(models, listing);
    return host_;
}

void HostModel::update(const std::vector<ProcessModel*>& models, const finder::Listing& listing) const {
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        perfdata::proc::CpuQuotas quotas = quotas_;
        for (std::size_t at = next++; at < models.size(); at = next++) {
            models[at]->update(listing.processes[at].snapshot, listing.processes[at].sampled_at, quotas);
        }
    };
    std::vector<std::future<void>> helpers(finder::threads_for(models.size()) - 1);
    std::ranges::generate(helpers, [&] { return std::async(work); });
    work();
    for (std::future<void>& helper : helpers) {
        helper.get();
    }
}

void HostModel::drop_ended(const finder::Listing& listing) {
    host_.ended.clear();
    std::erase_if(members_, [&](const auto& entry) {
        const auto& [pid, member] = entry;
        const auto listed = std::ranges::lower_bound(listing.processes, pid, {}, &finder::Process::pid);
        if (listed != listing.processes.end() && listed->pid == pid) {
            if (member.continues(listed->stat)) {
                return false;
            }
        } else if (const auto stat = perfdata::proc::read_stat(pid); stat && member.continues(*stat)) {
            if (std::ranges::binary_search(listing.skipped, pid, {}, &finder::Skipped::pid)) {
                return false;
            }
            if (!stat->exiting) {
                host_.skipped.push_back({pid, {perfdata::Errc::no_region, "its counters have vanished"}});
            }
        }
        host_.ended.push_back(member.serial);
        return true;
    });
    std::ranges::sort(host_.skipped, {}, &finder::Skipped::pid);
}

bool HostModel::Member::continues(const perfdata::proc::Stat& now) const {
    // The image can no longer be read once the main thread has ended.
    return now.start_time == first_seen.start_time && (now.exiting || now.image == first_seen.image);
}

const std::string& HostModel::user_name(uid_t user) {
    const auto [entry, is_new] = user_names_.try_emplace(user);
    if (is_new) {
        entry->second = perfdata::proc::user_name(user);
    }
    return entry->second;
}

}  // namespace pdstat
