#pragma once

#include <memory>

#include "jstat_like/views/command_line.hpp"
#include "jstat_like/views/why/why.hpp"

namespace pdstat {

/// Adds `pdstat why`.
inline void add_why_command(CLI::App& pdstat) {
    const auto options = std::make_shared<WhyOptions>();
    CLI::App& command = *pdstat.add_subcommand("why", "Say what is wrong with a process, and what to change");
    command.add_flag_callback(
        "--json", [options] { options->stream.format = RowFormat::json; },
        "Print one JSON object for each process");
    command.add_option("--html", options->html, "Also write a page with the findings and charts")
        ->type_name("FILE");
    command
        .add_option("--gc-target", options->gc_target,
                    "GC's share of the CPU time that the heap advice aims for; 10% by default")
        ->type_name("SHARE");
    add_replay_options(command, options->stream.replay);
    command.add_option("TARGET", options->stream.target, target_help)->required();
    command.add_option("DURATION", options->stream.duration,
                       "Such as 30s or 5m; by default 10s, or all of a recording");
    command.footer(
        "Ctrl-C ends the watch early, and judges what was seen.\n"
        ">= and <= mark a bound, and ~ an estimate.\n\n"
        "Examples:\n  pdstat why 4242\n  pdstat why --gc-target 5% --html incident.html Kafka 2m\n"
        "  pdstat why --from history --since 02:50 --until 03:10 Kafka");
    command.callback([options] { show_why(*options); });
}

}  // namespace pdstat
