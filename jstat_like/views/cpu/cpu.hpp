#pragma once

#include <string>

namespace pdstat {

/// The words as they were typed; an empty one was not given.
struct CpuOptions {
    std::string target, interval, count;
    bool json = false;
    bool csv = false;
};

/// Runs `pdstat cpu`.
void show_cpu(const CpuOptions& options);

}  // namespace pdstat
