#include "jstat_like/model/process_model.hpp"

#include <algorithm>

#include "jstat_like/model/memory.hpp"
#include "perfdata/format/hotspot_names.hpp"
#include "perfdata/os/text.hpp"
#include "perfdata/proc/process.hpp"
#include "perfdata/proc/threads.hpp"

namespace pdstat {
namespace {

namespace names = perfdata::names;
namespace proc = perfdata::proc;
using std::chrono::steady_clock;

constexpr std::size_t most_published_groups = 64;

/// The main class, or the file name of the jar or program. The arguments may hold secrets.
std::string_view name_in(std::string_view command) {
    const std::string_view program = perfdata::os::take_until(command, ' ');
    return program.substr(program.rfind('/') + 1, longest_name);
}

/// The wall clock may have been set since the JVM started, but no JVM is older than its process. The
/// process's start counts any time for which the machine slept before, so that bound errs on the low side.
Moment moment_of(const Counters& counters, const LiveProcess& process, steady_clock::time_point sampled_at) {
    const Seconds wall_time =
        std::chrono::system_clock::now().time_since_epoch() - (steady_clock::now() - sampled_at);
    const Seconds by_wall_clock = wall_time - counters.since_1970(names::start_time).value_or(wall_time);
    return {sampled_at, std::min<Seconds>(by_wall_clock, sampled_at.time_since_epoch() - process.start_time)};
}

std::optional<Seconds> sum_of_gc_groups(const std::vector<GroupCpu>& groups) {
    std::optional<Seconds> sum;
    for (const GroupCpu& group : groups) {
        if (group.time && names::group::does_gc_work(group.name)) {
            sum = sum.value_or(Seconds{}) + *group.time;
        }
    }
    return sum;
}

/// Whether HotSpot's own groups, where it has any, cover all of this collector's threads.
bool hotspot_counts_all_of(Collector collector) {
    return collector == Collector::serial || collector == Collector::parallel || collector == Collector::g1;
}

}  // namespace

const Metrics& ProcessModel::update(const perfdata::Snapshot& snapshot, steady_clock::time_point sampled_at,
                                    proc::CpuQuotas& quotas) {
    const Counters counters{snapshot};
    describe(snapshot);
    metrics_.time = std::chrono::system_clock::now();
    metrics_.stalled = snapshot.freshness() != perfdata::Freshness::current;
    measure_published(counters, sampled_at);
    measure_groups(counters, sampled_at);

    std::optional<int> cpus;
    if (process_) {
        metrics_.uptime = proc::time_since_boot() - (steady_clock::now() - sampled_at) - process_->start_time;
        metrics_.cpu.process = proc::process_cpu_time(process_->pid);
        cpus = measure_limit(process_->pid, quotas);
    } else {
        metrics_.uptime = metrics_.stalled ? std::nullopt : counters.time(names::uptime);
    }
    ratios_.measure(metrics_, cpus);
    return metrics_;
}

void ProcessModel::describe(const perfdata::Snapshot& snapshot) {
    if (entries_.changed(snapshot)) {
        const CollectorTraits& collector = identify_collector(snapshot);
        if (process_ && &collector != collector_ && collector.family != Collector::own_writer) {
            threads_.emplace(process_->pid, collector.family);
        }
        collector_ = &collector;
        for (const perfdata::Entry entry : snapshot) {
            if (entry.name.starts_with(names::group_cpu_prefix) &&
                published_groups_.size() < most_published_groups && entry.name.size() <= longest_name &&
                std::ranges::count(published_groups_, entry.name, &PublishedGroup::counter) == 0) {
                published_groups_.push_back({std::string{entry.name}});
            }
        }
    }

    // Our own writer may change its strings after start-up.
    const auto text = [&](std::string_view name) {
        return snapshot.text(name).value_or("").substr(0, longest_name);
    };
    Identity& identity = metrics_.identity;
    identity.name = name_in(snapshot.text(names::command).value_or(""));
    identity.is_jvm = collector_->family != Collector::own_writer;
    identity.runtime = text(names::runtime_name);
    identity.vendor = text(names::runtime_vendor);
    identity.version = text(names::runtime_version);
    if (const std::string_view java = text(names::java_version); java.starts_with("1.")) {
        identity.version = java;  // JDK 8's virtual machine calls itself 25
    }
    identity.collector = collector_->name;
    for (const names::CollectorNames& collector : names::collectors) {
        if (identity.collector.empty()) {
            identity.collector = text(collector.name);
        }
    }
}

void ProcessModel::measure_published(const Counters& counters, steady_clock::time_point sampled_at) {
    if (metrics_.stalled) {
        metrics_.heap.reset();
        metrics_.pools.clear();
        metrics_.collections.clear();
        metrics_.pauses.reset();
        return;
    }
    measure_memory(counters, *collector_, metrics_);
    pauses_.collections(counters, *collector_, metrics_.collections);
    const auto moment = process_ ? std::optional{moment_of(counters, *process_, sampled_at)} : std::nullopt;
    metrics_.pauses = pauses_.pauses(counters, collector_->family, moment);
}

void ProcessModel::measure_groups(const Counters& counters, steady_clock::time_point sampled_at) {
    CpuTimes& cpu = metrics_.cpu;
    if (threads_) {
        cpu.gc = threads_->sample(sampled_at, cpu.groups) ? sum_of_gc_groups(cpu.groups) : std::nullopt;
    } else {
        read_published_groups(counters);
        const bool own = collector_->family == Collector::own_writer && !metrics_.stalled;
        cpu.gc = own ? counters.time(names::gc_cpu) : std::nullopt;
        cpu.gc = hotspot_counts_all_of(collector_->family) ? sum_of_gc_groups(cpu.groups) : cpu.gc;
    }
    cpu.gc = gc_cpu_(cpu.gc);
}

void ProcessModel::read_published_groups(const Counters& counters) {
    metrics_.cpu.groups.clear();
    for (PublishedGroup& group : published_groups_) {
        metrics_.cpu.groups.push_back(
            {.name = group.counter.substr(names::group_cpu_prefix.size()),
             .time = metrics_.stalled ? std::nullopt : group.time(counters.time(group.counter))});
    }
}

std::optional<int> ProcessModel::measure_limit(pid_t pid, proc::CpuQuotas& quotas) {
    const std::string cgroups = proc::read_cgroups(pid);
    metrics_.identity.container_id = proc::container_id(cgroups);
    const auto quota = quotas.of(pid, cgroups);
    const auto cpus = proc::allowed_cpus(pid);
    metrics_.cpu_limit = quota && cpus ? std::optional{std::min<double>(*quota, *cpus)} : std::nullopt;
    return cpus;
}

}  // namespace pdstat
