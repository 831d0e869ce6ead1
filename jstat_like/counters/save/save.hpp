#pragma once

#include <string>

namespace pdstat {

struct SaveOptions {
    std::string target;
    std::string file;
    bool force = false;
};

/// Copies a target's region to a file that only its owner may read. The file appears whole or not at all.
void save(const SaveOptions& options);

}  // namespace pdstat
