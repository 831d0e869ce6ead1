#pragma once

#include <span>
#include <string_view>

namespace pdstat {

/// `pdstat ps` and `jps`, given the words that follow. Throws Error.
void run_ps(std::span<const std::string_view> words);

}  // namespace pdstat
