#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "jstat_like/common/entry_watch.hpp"
#include "jstat_like/runtimes/counters.hpp"

namespace pdstat::published {

/// One entry of the writer's log of pauses. Times are in ticks.
struct LoggedPause {
    std::int64_t sequence = 0;
    std::size_t collector = 0;
    std::int64_t cause = 0;
    std::int64_t start = 0;
    std::int64_t length = 0;
    std::optional<Bytes> heap_after{};
};

/// Parses the pages of the log, whose format docs/counters.md gives.
class PauseLog {
public:
    /// The pauses whose sequence is above `after` and no more than `last`, oldest first and each once.
    /// An entry that is malformed is left out.
    [[nodiscard]] std::vector<LoggedPause> read(const perfdata::Snapshot& snapshot, std::int64_t after,
                                                std::int64_t last);

    /// Whether the latest read() found any page.
    [[nodiscard]] bool exists() const { return !pages_.empty(); }

private:
    EntryWatch entries_;
    std::vector<std::size_t> pages_;  // their positions
};

}  // namespace pdstat::published
