#pragma once

#include <CLI/App.hpp>

#include <memory>

#include "jstat_like/common/vmid.hpp"
#include "jstat_like/counters/dump/dump.hpp"

namespace pdstat {

/// Adds `pdstat dump`.
inline void add_dump_command(CLI::App& pdstat) {
    const auto options = std::make_shared<DumpOptions>();
    CLI::App& command =
        *pdstat.add_subcommand("dump", "Print every counter, as `jcmd PID PerfCounter.print` does");
    command.add_flag("--json", options->json, "Print one JSON object");
    command.add_option("TARGET", options->target, target_help)->required();
    command.footer(
        "Examples:\n  pdstat dump 4242\n  pdstat dump --json Kafka | jq '.counters[\"sun.gc.lastCause\"]'");
    command.callback([options] { dump(*options); });
}

}  // namespace pdstat
