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

/// Adds the format flags and TARGET.
inline void add_target_options(CLI::App& command, StreamOptions& options) {
    add_format_flags(command, options.format);
    command.add_option("TARGET", options.target, target_help)->required();
}

/// Adds those, INTERVAL and COUNT.
inline void add_row_options(CLI::App& command, StreamOptions& options) {
    add_target_options(command, options);
    command.add_option("INTERVAL", options.interval, "Between rows, such as 500ms, 2s or 1m");
    command.add_option("COUNT", options.count, "How many rows; without it, until the target ends");
}

}  // namespace pdstat
