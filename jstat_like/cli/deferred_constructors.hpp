#pragma once

namespace pdstat {

/// Runs the global constructors that start_up.ld has set aside, if it was used. Call it once, before any
/// subcommand or name pattern.
void run_deferred_constructors();

}  // namespace pdstat
