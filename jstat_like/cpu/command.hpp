#pragma once

#include <CLI/App.hpp>

namespace pdstat {

/// Adds `pdstat cpu`.
inline void add_cpu_command(CLI::App& /*pdstat*/) {}

}  // namespace pdstat
