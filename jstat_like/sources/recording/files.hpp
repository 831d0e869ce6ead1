// The files of a recording's directory.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "jstat_like/sample/figure.hpp"

namespace pdstat::recording {

/// The times in a file rise, and all are less than this after the one in its name.
inline constexpr std::chrono::minutes longest_file_span{10};

/// Such as `pdstat-00000012-20270104T030000Z.jsonl.zst`.
struct FileName {
    /// Gives the order, which the times do not once the clock has been set back.
    std::uint64_t number = 0;
    /// The time of its first moment, rounded down.
    std::chrono::sys_seconds start{};

    [[nodiscard]] std::string text() const;
};

/// The names in an open directory that a recorder could have made, oldest first.
[[nodiscard]] std::vector<FileName> list_files(int directory);

}  // namespace pdstat::recording
