#pragma once

#include <memory>

#include "jstat_like/views/command_line.hpp"
#include "jstat_like/views/pauses/pauses.hpp"

namespace pdstat {

/// Adds `pdstat pauses`.
inline void add_pauses_command(CLI::App& pdstat) {
    const auto options = std::make_shared<StreamOptions>();
    CLI::App& command = *pdstat.add_subcommand("pauses", "Print each pause as it ends, as a GC log would");
    add_target_options(command, *options);
    command.add_option("DURATION", options->duration,
                       "Such as 30s or 5m; without it, until Ctrl-C or the target's end");
    command.footer(
        "A line with a COUNT above 1 stands for pauses that could not be told apart, and has their sum.\n"
        "A summary by collector ends the table; with --json or --csv it goes to standard error.\n"
        "<= marks an upper bound, and - what is unknown.\n\n"
        "Examples:\n  pdstat pauses 4242\n  pdstat pauses --json Kafka 10m | jq 'select(.seconds > 0.1)'");
    command.callback([options] { show_pauses(*options); });
}

}  // namespace pdstat
