#pragma once

namespace pdstat {

/// Parses the whole command line of a subcommand, and runs it. Throws what the subcommand does.
void run_subcommand(int argc, const char* const* argv);

}  // namespace pdstat
