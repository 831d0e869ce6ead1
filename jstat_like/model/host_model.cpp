#include "jstat_like/model/host_model.hpp"

#include <algorithm>

#include "perfdata/proc/process.hpp"

namespace pdstat {

namespace finder = perfdata::finder;

const HostMetrics& HostModel::refresh() {
    const finder::Listing& listing = watcher_.refresh();
    host_.skipped = listing.skipped;
    drop_ended(listing);
    quotas_.forget();
    user_names_.clear();
    host_.processes.clear();

    for (const finder::Process& process : listing.processes) {
        auto member = members_.find(process.pid);
        if (member == members_.end()) {
            const LiveProcess live{process.pid, process.stat.start_time};
            member =
                members_.emplace(process.pid, Member{process.stat, next_serial_++, ProcessModel{live}}).first;
        }
        const Metrics& metrics = member->second.model.update(process.snapshot, process.sampled_at, quotas_);
        host_.processes.push_back({process, metrics, user_name(process.user), member->second.serial});
    }
    return host_;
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
