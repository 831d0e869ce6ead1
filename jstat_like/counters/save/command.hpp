#pragma once

#include <CLI/App.hpp>

#include <memory>

#include "jstat_like/common/vmid.hpp"
#include "jstat_like/counters/save/save.hpp"

namespace pdstat {

/// Adds `pdstat save`.
inline void add_save_command(CLI::App& pdstat) {
    const auto options = std::make_shared<SaveOptions>();
    CLI::App& command =
        *pdstat.add_subcommand("save", "Save a consistent copy of a region, which jstat opens too");
    command.add_flag("-f,--force", options->force, "Replace FILE if it exists");
    command.add_option("TARGET", options->target, target_help)->required();
    command.add_option("FILE", options->file, "The file to create, or - for standard output")->required();
    command.footer(
        "Example:\n  pdstat save 4242 /tmp/before.hsperfdata && pdstat -gc file:/tmp/before.hsperfdata");
    command.callback([options] { save(*options); });
}

}  // namespace pdstat
