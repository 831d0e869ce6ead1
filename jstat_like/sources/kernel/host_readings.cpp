#include "jstat_like/sources/kernel/host_readings.hpp"

#include <unistd.h>

#include <array>
#include <cstdint>

#include "perfdata/os/text.hpp"
#include "perfdata/proc/process.hpp"

namespace pdstat {
namespace {

namespace os = perfdata::os;
namespace proc = perfdata::proc;

/// Where each process has a cgroup of its own, most files are asked for once, and would only take up memory.
constexpr std::size_t most_kept_cgroup_files = 128;

std::vector<std::pair<std::size_t, CpuUse>> read_cpu_uses() {
    const std::string text = proc::read_whole("/proc/stat");
    const auto ticks_per_second = static_cast<double>(::sysconf(_SC_CLK_TCK));
    std::vector<std::pair<std::size_t, CpuUse>> uses;
    for (std::string_view rest = text; rest.starts_with("cpu");) {
        std::string_view line = os::take_until(rest, '\n').substr(3);
        if (const auto cpu = os::parse_integer<std::size_t>(os::take_until(line, ' '))) {
            std::array<Seconds, 8> columns{};
            for (Seconds& column : columns) {
                const auto ticks = os::parse_integer<std::int64_t>(os::take_until(line, ' ')).value_or(0);
                column = Seconds{static_cast<double>(ticks) / ticks_per_second};
            }
            const auto [user, nice, system, idle, iowait, irq, softirq, steal] = columns;
            uses.emplace_back(*cpu, CpuUse{.ran = user + nice + system + irq + softirq, .stolen = steal});
        }
    }
    return uses;
}

}  // namespace

void HostReadings::begin_frame() {
    const std::scoped_lock lock{mutex_};
    cgroup_files_.clear();
    use_by_cpu_.reset();
    user_names_.clear();
}

const std::vector<CgroupMount>& HostReadings::mounts() {
    const std::scoped_lock lock{mutex_};
    if (!mounts_) {
        mounts_ = cgroup_mounts(proc::read_whole("/proc/self/mountinfo"));
    }
    return *mounts_;
}

CgroupText HostReadings::cgroup_file(const std::string& root, const std::string& path) {
    std::string key = root + path;
    {
        const std::scoped_lock lock{mutex_};
        if (const auto known = cgroup_files_.find(key); known != cgroup_files_.end()) {
            return known->second;
        }
    }
    // A path below a process's root may block, and must then hold up no other process.
    CgroupText text = read_cgroup_file(root, path);
    const std::scoped_lock lock{mutex_};
    if (cgroup_files_.size() >= most_kept_cgroup_files) {
        cgroup_files_.clear();
    }
    return cgroup_files_[std::move(key)] = std::move(text);
}

std::optional<CpuUse> HostReadings::use_of(const proc::CpuSet& cpus) {
    const std::scoped_lock lock{mutex_};
    if (!use_by_cpu_) {
        use_by_cpu_ = read_cpu_uses();
    }
    CpuUse sum;
    int found = 0;
    for (const auto& [cpu, use] : *use_by_cpu_) {
        if (cpus.contains(cpu)) {
            sum.ran += use.ran;
            sum.stolen += use.stolen;
            ++found;
        }
    }
    return found == cpus.count() ? std::optional{sum} : std::nullopt;
}

std::string HostReadings::user_name(uid_t user) {
    const std::scoped_lock lock{mutex_};
    const auto [entry, is_new] = user_names_.try_emplace(user);
    if (is_new) {
        entry->second = proc::user_name(user);
    }
    return entry->second;
}

}  // namespace pdstat
