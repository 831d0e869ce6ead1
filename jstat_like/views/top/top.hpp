#pragma once

#include <string>

namespace pdstat::top {

struct Options {
    std::string sort = "sat";
    std::string filter;
    std::string interval;  ///< Empty if not given.
};

/// Runs until the user quits, or prints one table if there is no terminal. Throws Error.
void run(const Options& options);

}  // namespace pdstat::top
