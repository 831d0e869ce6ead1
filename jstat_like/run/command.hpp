#pragma once

#include <CLI/App.hpp>

namespace pdstat {

/// Adds `pdstat run`.
inline void add_run_command(CLI::App& /*pdstat*/) {}

}  // namespace pdstat
