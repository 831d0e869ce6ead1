#pragma once

#include <CLI/App.hpp>

#include <memory>

#include "jstat_like/common/target.hpp"
#include "jstat_like/views/cpu/cpu.hpp"

namespace pdstat {

/// Adds `pdstat cpu`.
inline void add_cpu_command(CLI::App& pdstat) {
    const auto options = std::make_shared<CpuOptions>();
    CLI::App& command =
        *pdstat.add_subcommand("cpu", "Show where GC time goes, and how close a process is to its CPU limit");
    CLI::Option* json = command.add_flag("--json", options->json, "Print one JSON object a line");
    command.add_flag("--csv", options->csv, "Print comma-separated values")->excludes(json);
    command.add_option("TARGET", options->target, target_help)->required();
    command.add_option("INTERVAL", options->interval, "Between rows, such as 500ms or 2s");
    command.add_option("COUNT", options->count, "How many rows; without it, until the target ends");
    command.footer(
        "Shares cover the time since the row before, or for the first row since the start:\n"
        "  SAT%    of the CPU limit, used or denied by pauses\n"
        "  CPU%    of the CPU limit, used\n"
        "  PAUSE%  of the time, paused\n"
        "  GC%     of the process's CPU, spent on GC\n"
        "The other columns are seconds since the start. <= marks an upper bound, + a pause in\n"
        "progress, and - what is unknown.\n\n"
        "Examples:\n  pdstat cpu 4242 1s\n  pdstat cpu --json Kafka 5s | jq .saturation");
    command.callback([options] { show_cpu(*options); });
}

}  // namespace pdstat
