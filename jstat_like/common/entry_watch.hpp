#pragma once

#include <perfdata/snapshot.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace pdstat {

/// Says when to look up again the names that were found in an earlier snapshot.
class EntryWatch {
public:
    /// Whether entries were added or moved since the last call. True for the first.
    [[nodiscard]] bool changed(const perfdata::Snapshot& snapshot) noexcept {
        const std::pair now{snapshot.layout(), snapshot.size()};
        return std::exchange(seen_, now) != now;
    }

private:
    std::optional<std::pair<std::uint64_t, std::size_t>> seen_;
};

}  // namespace pdstat
