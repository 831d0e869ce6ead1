#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "jstat_like/sources/open.hpp"
#include "jstat_like/views/table.hpp"

namespace pdstat {

/// What was typed for a view that prints rows about one target. An empty word was not given.
struct StreamOptions {
    std::string target, interval, count, duration;
    RowFormat format = RowFormat::table;
    Replay replay{};
    /// Where the frames come from. A test replaces it to record the very frames that are shown.
    std::unique_ptr<FrameSource> (*open)(std::string_view, const Wanted&, const Replay&) = open_target;
};

}  // namespace pdstat
