#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace pdstat::ps {

/// Which processes are listed.
enum class Listing : std::uint8_t { all, as_jps };

/// `pdstat ps` and `jps`, given the words that follow. Throws Error.
void run(std::span<const std::string_view> words, Listing listing);

}  // namespace pdstat::ps
