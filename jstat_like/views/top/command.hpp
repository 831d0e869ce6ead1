#pragma once

#include <CLI/App.hpp>

#include <memory>

#include "jstat_like/views/top/top.hpp"

namespace pdstat {

/// Adds `pdstat top`.
inline void add_top_command(CLI::App& pdstat) {
    const auto options = std::make_shared<top::Options>();
    CLI::App& command = *pdstat.add_subcommand("top", "Watch every process that publishes counters");
    command.add_option("--sort", options->sort, "pid, name, user, runtime, heap, cpu, gc, pause or sat")
        ->type_name("COLUMN")
        ->capture_default_str();
    command.add_option("--filter", options->filter, "Only processes whose row or command line holds this");
    command.add_option("INTERVAL", options->interval, "Between samples, such as 500ms or 2s (default 1s)");
    command.footer(
        "Press ? for the keys. Without a terminal, prints one table: of shares since each process\n"
        "started, or over INTERVAL if that is given.\n\n"
        "Examples:\n  pdstat top\n  pdstat top --sort pause 5s | head");
    command.callback([options] { top::run(*options); });
}

}  // namespace pdstat
