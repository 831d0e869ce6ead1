// The options that views share, for CLI11.
#pragma once

#include <CLI/App.hpp>

#include "jstat_like/common/vmid.hpp"
#include "jstat_like/views/stream_options.hpp"

namespace pdstat {

/// Adds `--json` and `--csv`. `format` must outlive the command.
inline void add_format_flags(CLI::App& command, RowFormat& format) {
    CLI::Option* json = command.add_flag_callback(
        "--json", [&format] { format = RowFormat::json; }, "Print one JSON object a line");
    command
        .add_flag_callback(
            "--csv", [&format] { format = RowFormat::csv; }, "Print comma-separated values")
        ->excludes(json);
}

/// Adds `--from`, `--since` and `--until`, and returns the first. `replay` must outlive the command.
inline CLI::Option* add_replay_options(CLI::App& command, Replay& replay) {
    CLI::Option* from =
        command.add_option("--from", replay.from, "Read what `pdstat record` kept; - is standard input")
            ->type_name("DIRECTORY")
            ->check([](const std::string& word) { return word.empty() ? "give a directory" : ""; });
    command
        .add_option("--since", replay.since, "Such as 03:00, 'yesterday 03:00', -10m or 2027-01-04T03:00Z")
        ->type_name("TIME")
        ->needs(from);
    command.add_option("--until", replay.until, "Likewise")->type_name("TIME")->needs(from);
    return from;
}

/// Adds the format flags, the replay options and TARGET.
inline void add_target_options(CLI::App& command, StreamOptions& options) {
    add_format_flags(command, options.format);
    add_replay_options(command, options.replay);
    command.add_option("TARGET", options.target, target_help)->required();
}

/// Adds those, INTERVAL and COUNT.
inline void add_row_options(CLI::App& command, StreamOptions& options) {
    add_target_options(command, options);
    command.add_option("INTERVAL", options.interval, "Between rows, such as 500ms, 2s or 1m");
    command.add_option("COUNT", options.count, "How many rows; without it, until the target ends");
}

}  // namespace pdstat
