#pragma once

#include <CLI/App.hpp>

#include <memory>

#include "jstat_like/views/command_line.hpp"
#include "jstat_like/views/top/top.hpp"

namespace pdstat {

/// Adds `pdstat top`.
inline void add_top_command(CLI::App& pdstat) {
    const auto options = std::make_shared<top::Options>();
    CLI::App& command =
        *pdstat.add_subcommand("top", "Watch every JVM, .NET process and program that uses perfdata");
    command
        .add_option(
            "--sort", options->sort,
            "pid, name, user, runtime, heap, alloc, mem, cpu, gc, stop, longest, starved, throttled or sat")
        ->type_name("COLUMN")
        ->capture_default_str();
    command.add_option("--filter", options->filter, "Only processes whose row or command line holds this");
    add_format_flags(command, options->format);
    CLI::Option* from = add_replay_options(command, options->replay);
    command
        .add_option("--host", options->hosts, "Show that machine instead, through ssh; repeat it for more")
        ->type_name("HOST")
        ->allow_extra_args(false)
        ->excludes(from);
    command
        .add_option("WORDS", options->words,
                    "A name to filter by, and the time between samples, such as 500ms or 2s (default 1s)")
        ->option_text("[TARGET] [INTERVAL]")
        ->expected(0, 2);
    command.footer(
        "Press ? for the keys. Without a terminal, and with --json or --csv, prints one table: of\n"
        "shares since each process started, or over INTERVAL if that is given.\n\n"
        "Examples:\n  pdstat top\n  pdstat top kafka\n  pdstat top --sort stop 5s | head\n"
        "  pdstat top --from history --since 03:00\n  pdstat top --host web1 --host web2");
    command.callback([options] { top::run(*options); });
}

}  // namespace pdstat
