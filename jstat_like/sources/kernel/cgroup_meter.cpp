#include "jstat_like/sources/kernel/cgroup_meter.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <limits>
#include <utility>

#include "perfdata/os/text.hpp"

namespace pdstat {
namespace {

namespace os = perfdata::os;

/// Version 1 spells "no limit" as the largest number of whole pages.
constexpr std::int64_t unlimited = std::int64_t{1} << 62;

/// Takes a limit off the front of a file's text. Nothing if it is no limit and no number.
std::optional<std::int64_t> take_limit(std::string_view& text) {
    const std::string_view word = text.substr(0, text.find_first_of(" \n"));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    const auto number = word == "max" || word == "-1" ? unlimited : os::parse_integer<std::int64_t>(word);
    return number >= 0 ? number : std::nullopt;
}

/// A cgroup without the controller has no such file, and no limit. Any other failure leaves it unknown.
std::optional<std::int64_t> limit_in(const CgroupText& file) {
    std::string_view text = file.text;
    return file.error == ENOENT ? unlimited : take_limit(text);
}

/// The number that follows `key` at the start of a line.
std::optional<std::int64_t> keyed_number(std::string_view text, std::string_view key) {
    while (!text.empty()) {
        if (std::string_view line = os::take_until(text, '\n'); os::take_until(line, ' ') == key) {
            return os::parse_integer<std::int64_t>(line);
        }
    }
    return std::nullopt;
}

/// Whether a process whose cgroup no mount shows is known to have no limit all the same.
bool is_beyond_limits(const std::string& cgroups, std::string_view controller) {
    // Inside a cgroup namespace, `/` is a container's own cgroup.
    constexpr ino_t first_namespace = 0xEFFF'FFFB;
    if (cgroups.empty()) {
        return ::access("/proc/self/cgroup", F_OK) != 0;
    }
    const auto membership = cgroup_membership(cgroups, controller);
    struct stat ours{};
    return !membership || (membership->path == "/" &&
                           (::stat("/proc/self/ns/cgroup", &ours) != 0 || ours.st_ino == first_namespace));
}

/// Looks again only if the process has moved, or was not found.
void follow_cgroup(pid_t pid, const std::string& cgroups, std::string_view controller, HostReadings& host,
                   std::size_t& known_hash, std::optional<CgroupDirectory>& directory) {
    if (const std::size_t hash = std::hash<std::string>{}(cgroups);
        std::exchange(known_hash, hash) != hash || !directory) {
        const auto membership = cgroup_membership(cgroups, controller);
        directory = membership ? locate_cgroup(pid, *membership, controller, host.mounts()) : std::nullopt;
    }
}

}  // namespace

void CpuCgroup::read_limits(pid_t pid, const std::string& cgroups, HostReadings& host) {
    follow_cgroup(pid, cgroups, "cpu", host, cgroups_hash_, directory_);
    quotas_.reset();
    if (!directory_) {
        quotas_ = is_beyond_limits(cgroups, "cpu") ? std::optional{std::vector<Quota>{}} : std::nullopt;
        return;
    }
    const bool unified = directory_->unified;
    std::vector<Quota> quotas;
    for (const std::string& path : directory_->lineage()) {
        const CgroupText file =
            host.cgroup_file(directory_->root, path + (unified ? "/cpu.max" : "/cpu.cfs_quota_us"));
        const auto micros = limit_in(file);
        if (micros >= unlimited) {
            continue;
        }
        const std::string period_text =
            unified ? file.text.substr(file.text.find(' ') + 1)
                    : host.cgroup_file(directory_->root, path + "/cpu.cfs_period_us").text;
        const auto period = limit_in({period_text});
        if (!micros || !period || *micros == 0 || *period == 0) {
            return;
        }
        quotas.push_back({path, static_cast<double>(*micros) / static_cast<double>(*period),
                          std::chrono::microseconds{*period}});
    }
    std::ranges::stable_sort(quotas, {}, &Quota::cores);
    quotas_ = std::move(quotas);
}

std::optional<double> CpuCgroup::quota() const {
    if (!quotas_) {
        return std::nullopt;
    }
    return quotas_->empty() ? std::numeric_limits<double>::infinity() : quotas_->front().cores;
}

void CpuCgroup::read_throttling(HostReadings& host, Scheduling& scheduling) const {
    if (!quotas_) {
        return;
    }
    Seconds throttled{};
    Seconds exhausted{};
    for (const Quota& quota : *quotas_) {
        if (!directory_) {
            return;
        }
        const std::string text = host.cgroup_file(directory_->root, quota.directory + "/cpu.stat").text;
        const auto time = keyed_number(text, directory_->unified ? "throttled_usec" : "throttled_time");
        const auto periods = keyed_number(text, "nr_throttled");
        if (!time || !periods) {
            return;
        }
        // Nested quotas, such as a container's and its pod's, tend to run out together.
        throttled =
            std::max(throttled, Seconds{static_cast<double>(*time) / (directory_->unified ? 1e6 : 1e9)});
        exhausted = std::max(exhausted, quota.period * static_cast<double>(*periods));
    }
    scheduling.throttled = throttled;
    scheduling.quota_exhausted = exhausted;
}

void MemoryCgroup::read_limits(pid_t pid, const std::string& cgroups, HostReadings& host) {
    follow_cgroup(pid, cgroups, "memory", host, cgroups_hash_, directory_);
    limit_.reset();
    if (!directory_) {
        return;
    }
    std::int64_t least = unlimited;
    for (const std::string& path : directory_->lineage()) {
        const auto bytes = limit_in(host.cgroup_file(
            directory_->root, path + (directory_->unified ? "/memory.max" : "/memory.limit_in_bytes")));
        if (!bytes) {
            return;
        }
        if (*bytes < least) {
            least = *bytes;
            limited_directory_ = path;
        }
    }
    limit_ = least < unlimited ? std::optional{least} : std::nullopt;
}

void MemoryCgroup::read_use(HostReadings& host, Resources& resources) const {
    resources.memory_limit = limit_;
    resources.oom_kills = oom_kills(host);
    if (!limit_ || !directory_) {
        return;
    }
    const bool unified = directory_->unified;
    const auto text_of = [&](const char* file) {
        return host.cgroup_file(directory_->root, limited_directory_ + file).text;
    };
    const auto charged = limit_in({text_of(unified ? "/memory.current" : "/memory.usage_in_bytes")});
    const auto droppable =
        keyed_number(text_of("/memory.stat"), unified ? "inactive_file" : "total_inactive_file");
    if (charged && droppable) {
        resources.cgroup_memory = std::max<Bytes>(*charged - *droppable, 0);
    }
}

std::optional<std::int64_t> MemoryCgroup::oom_kills(HostReadings& host) const {
    if (!directory_) {
        return std::nullopt;
    }
    const char* file = directory_->unified ? "/memory.events" : "/memory.oom_control";
    return keyed_number(host.cgroup_file(directory_->root, directory_->path + file).text, "oom_kill");
}

}  // namespace pdstat
