#pragma once

#include <CLI/App.hpp>

namespace pdstat {

/// Adds `pdstat top`.
inline void add_top_command(CLI::App& /*pdstat*/) {}

}  // namespace pdstat
