#include "jstat_like/views/cpu/cpu.hpp"

#include <fmt/core.h>

#include "jstat_like/common/output.hpp"
#include "jstat_like/common/sampling.hpp"
#include "jstat_like/common/target.hpp"
#include "jstat_like/model/process_model.hpp"
#include "jstat_like/views/cpu/records.hpp"
#include "jstat_like/views/cpu/table.hpp"
#include "perfdata/proc/process.hpp"

namespace pdstat {
namespace {

std::optional<LiveProcess> live_process(std::optional<pid_t> pid) {
    if (!pid) {
        return std::nullopt;
    }
    const auto stat = perfdata::proc::read_stat(*pid);
    if (!stat) {
        throw perfdata::Error{perfdata::Errc::no_such_process, fmt::format("process {} has ended", *pid)};
    }
    return LiveProcess{*pid, stat->start_time};
}

}  // namespace

void show_cpu(const CpuOptions& options) {
    const Schedule schedule = parse_schedule(options.interval, options.count);
    perfdata::Reader reader = open_target(options.target);
    ProcessModel model{live_process(reader.pid())};
    perfdata::proc::CpuQuotas quotas;
    CpuTable table;
    CpuCsv csv;
    sample_on_schedule(reader, schedule, [&](const perfdata::Snapshot& snapshot) {
        quotas.forget();
        const Metrics& metrics = model.update(snapshot, std::chrono::steady_clock::now(), quotas);
        if (options.json) {
            print(cpu_json(reader.pid(), metrics));
        } else {
            print(options.csv ? csv.lines(reader.pid(), metrics) : table.lines(metrics));
        }
    });
}

}  // namespace pdstat
