#include "jstat_like/sources/kernel/kernel_meter.hpp"

#include <fcntl.h>

#include <algorithm>
#include <utility>

#include "perfdata/os/text.hpp"
#include "perfdata/proc/process.hpp"
#include "perfdata/proc/threads.hpp"

namespace pdstat {
namespace {

namespace os = perfdata::os;
namespace proc = perfdata::proc;

std::optional<std::int64_t> read_max_descriptors(pid_t pid) {
    constexpr std::string_view label = "\nMax open files";
    const std::string limits = proc::read_whole(proc::Path{pid, "limits"}.c_str());
    const std::size_t at = limits.find(label);
    if (at == std::string::npos) {
        return std::nullopt;
    }
    std::string_view rest = std::string_view{limits}.substr(at + label.size());
    rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
    return os::parse_integer<std::int64_t>(os::take_until(rest, ' '));
}

std::optional<std::int64_t> count_open_descriptors(pid_t pid) {
    // The directory's size would be quicker, but it also counts one for each thread that waits in accept().
    const os::Descriptor directory =
        os::open_at(AT_FDCWD, proc::Path{pid, "fd"}.c_str(), O_RDONLY | O_DIRECTORY);
    std::int64_t count = 0;
    for (os::DirectoryNames names{directory.get()}; names.next() != nullptr;) {
        ++count;
    }
    return directory ? std::optional{count} : std::nullopt;
}

}  // namespace

std::optional<Seconds> KernelMeter::Continued::operator()(std::optional<Seconds> count) {
    if (!count) {
        return std::nullopt;
    }
    earlier_ += *count < latest_ ? latest_ - *count : Seconds{};
    latest_ = *count;
    return earlier_ + latest_;
}

OpenThreads KernelMeter::read(const Look& look, HostReadings& host, Sample& sample) {
    // The CPU clock comes first, since the uptime that it is divided by was read just now.
    sample.cpu.process = wanted_.cpu ? proc::process_cpu_time(pid_) : std::nullopt;
    if (!limits_read_ || look.time - *limits_read_ >= wanted_.limits_last) {
        limits_read_ = look.time;
        read_limits(look, host);
    }
    if (wanted_.memory) {
        memory_cgroup_.read_use(host, sample.resources);
    }
    if (wanted_.memory || wanted_.watches_for_oom) {
        earlier_oom_kills_ = std::exchange(oom_kills_, memory_cgroup_.oom_kills(host));
    }
    if (wanted_.activity) {
        sample.resources.open_descriptors = count_open_descriptors(look.pid);
        sample.resources.max_descriptors = max_descriptors_;
    }
    return wanted_.cpu ? read_cpu(host, sample) : OpenThreads{};
}

void KernelMeter::read_limits(const Look& look, HostReadings& host) {
    const bool needs_memory = wanted_.memory || wanted_.watches_for_oom;
    if (wanted_.names || wanted_.cpu || needs_memory) {
        cgroups_ = proc::read_whole(proc::Path{look.pid, "cgroup"}.c_str());
    }
    if (wanted_.cpu) {
        cpu_cgroup_.read_limits(pid_, cgroups_, host);
    }
    if (needs_memory) {
        memory_cgroup_.read_limits(pid_, cgroups_, host);
    }
    if (wanted_.activity) {
        max_descriptors_ = read_max_descriptors(pid_);
    }
}

OpenThreads KernelMeter::read_cpu(HostReadings& host, Sample& sample) {
    Scheduling& scheduling = sample.scheduling;
    if (const auto cpus = proc::allowed_cpus(pid_)) {
        const auto quota = cpu_cgroup_.quota();
        scheduling.cpus = cpus->count();
        scheduling.limit = quota ? std::optional{std::min<double>(*quota, cpus->count())} : std::nullopt;
        if (const auto use = host.use_of(*cpus); use && sample.cpu.process) {
            scheduling.cpus_busy = use->ran + use->stolen;
            steal_meter_.update(*sample.cpu.process, *use);
        }
    }
    cpu_cgroup_.read_throttling(host, scheduling);
    scheduling.throttled = throttled_(scheduling.throttled);

    const std::optional<Seconds> used = sample.cpu.process;
    OpenThreads threads;
    // The threads of a process that has not run have nothing new.
    if (!used || std::exchange(process_cpu_, used) != used) {
        threads.tasks = os::open_at(AT_FDCWD, proc::Path{pid_, "task"}.c_str(), O_RDONLY | O_DIRECTORY);
    }
    if (threads.tasks && used && sample.uptime) {
        threads.new_threads = census_.newcomers(threads.tasks.get());
        waited_ = wait_meter_.update(threads.tasks.get(), threads.new_threads, *used, *sample.uptime);
    }
    scheduling.waited = waited_.transform([this](Tally<Seconds> waited) {
        waited.value += steal_meter_.total();
        return waited;
    });
    return threads;
}

std::optional<bool> KernelMeter::has_new_oom_kill(HostReadings& host) const {
    // The kill is counted as the signal is sent, so the latest read may have seen it while the process died.
    const auto before = earlier_oom_kills_ ? earlier_oom_kills_ : oom_kills_;
    const auto now = before ? memory_cgroup_.oom_kills(host) : std::nullopt;
    return now ? std::optional{now > before} : std::nullopt;
}

}  // namespace pdstat
