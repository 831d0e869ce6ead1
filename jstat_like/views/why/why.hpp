#pragma once

#include <string>
#include <string_view>

#include "jstat_like/views/stream_options.hpp"

namespace pdstat {

/// An empty word was not given.
struct WhyOptions {
    StreamOptions stream;
    std::string html, gc_target;
};

/// A share such as `5%`, `5` or `0.05`. Throws Error.
[[nodiscard]] double parse_gc_target(std::string_view word);

/// Runs `pdstat why`. Throws Error.
void show_why(const WhyOptions& options);

}  // namespace pdstat
