// The tables of jstat 25, and those of jstat 8.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "jstat_like/counters/jstat/formula.hpp"

namespace pdstat::jstat {

enum class Align : std::uint8_t { left, centre, right, unpadded };

struct Column {
    std::string_view header;
    Formula formula;
    std::size_t width = 0;
    int decimals = 0;
    Align header_align = Align::centre;
    Align value_align = Align::right;
};

/// The tables of jstat 8 are narrower, and have no columns for concurrent collections.
enum class Edition : std::uint8_t { jdk25, jdk8 };

/// The option, never listed, whose column `-t` adds.
inline constexpr std::string_view timestamp_option = "timestamp";

/// The columns of an option such as `gcutil`. Nothing if there is no such option.
[[nodiscard]] std::optional<std::vector<Column>> columns_of(std::string_view option, bool show_unsupported,
                                                            Edition edition);

/// The options that `-options` lists, sorted.
[[nodiscard]] std::vector<std::string_view> listed_options(bool show_unsupported);

}  // namespace pdstat::jstat
