#pragma once

#include <vector>

#include "jstat_like/sample/sample.hpp"

namespace pdstat {

/// Keeps the pauses that have ended until a sample takes them, in bounded memory: past a few thousand, each
/// is merged into the latest of its kind.
class PauseQueue {
public:
    void add(Pause pause);

    /// Oldest first.
    [[nodiscard]] std::vector<Pause> take();

private:
    std::vector<Pause> pauses_;
};

}  // namespace pdstat
