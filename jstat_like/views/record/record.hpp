#pragma once

#include <string>

namespace pdstat {

/// What was typed. An empty word was not given.
struct RecordOptions {
    std::string target, output, duration;
    std::string interval = "1s", keep = "7d", max_size = "1G", flush = "5s";
};

/// Runs `pdstat record`. Throws Error.
void record(const RecordOptions& options);

}  // namespace pdstat
