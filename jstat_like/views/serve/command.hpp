#pragma once

#include <CLI/App.hpp>

#include <memory>
#include <string>

#include "jstat_like/views/serve/serve.hpp"

namespace pdstat {

/// Adds `pdstat serve`.
inline void add_serve_command(CLI::App& pdstat) {
    const auto address = std::make_shared<std::string>(serve::default_listen_address);
    CLI::App* command = pdstat.add_subcommand("serve", "Export every process's metrics to Prometheus");
    command->add_option("--listen", *address, "Where to listen; :PORT means every interface")
        ->type_name("ADDRESS:PORT")
        ->capture_default_str();
    command->callback([address] { serve::run(*address); });
}

}  // namespace pdstat
