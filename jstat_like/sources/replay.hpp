#pragma once

#include <string>

namespace pdstat {

/// What was typed for `--from`, `--since` and `--until`. An empty word was not given.
struct Replay {
    std::string from{}, since{}, until{};

    [[nodiscard]] bool is_given() const { return !from.empty(); }
};

}  // namespace pdstat
