#pragma once

#include <string>
#include <vector>

namespace pdstat {

/// Parses the words of a subcommand, its name first, and runs it. Throws what the subcommand does.
void run_subcommand(const std::vector<std::string>& words);

}  // namespace pdstat
