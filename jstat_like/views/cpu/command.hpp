#pragma once

#include <memory>

#include "jstat_like/views/command_line.hpp"
#include "jstat_like/views/cpu/cpu.hpp"

namespace pdstat {

/// Adds `pdstat cpu`.
inline void add_cpu_command(CLI::App& pdstat) {
    const auto options = std::make_shared<StreamOptions>();
    CLI::App& command =
        *pdstat.add_subcommand("cpu", "Show where GC time goes, and how close a process is to its CPU limit");
    add_row_options(command, *options);
    command.footer(
        "Shares cover the time since the row before, or for the first row since the start:\n"
        "  SAT%     of the most that the process could do where it runs\n"
        "  CPU%     of the CPU limit, used\n"
        "  PAUSE%   of the time, in the collector's pauses\n"
        "  GC%      of the process's CPU, spent on GC\n"
        "  STOP%    of the time, stopped for any reason\n"
        "  STARVE%  of the CPU limit, waited for while others had it\n"
        "The other columns are seconds since the start. <= and >= mark a bound, ~ an estimate,\n"
        "+ a pause in progress, and - what is unknown.\n\n"
        "Examples:\n  pdstat cpu 4242 1s\n  pdstat cpu --json Kafka 5s | jq .saturation");
    command.callback([options] { show_cpu(*options); });
}

}  // namespace pdstat
