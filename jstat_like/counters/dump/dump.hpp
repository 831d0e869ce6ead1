#pragma once

#include <string>

namespace pdstat {

struct DumpOptions {
    std::string target;
    bool json = false;
};

/// Prints all of a target's counters, sorted by name.
void dump(const DumpOptions& options);

}  // namespace pdstat
