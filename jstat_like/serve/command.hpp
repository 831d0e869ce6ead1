#pragma once

#include <CLI/App.hpp>

namespace pdstat {

/// Adds `pdstat serve`.
inline void add_serve_command(CLI::App& /*pdstat*/) {}

}  // namespace pdstat
