// jstat's command line.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "jstat_like/common/schedule.hpp"

namespace pdstat::jstat {

enum class Mode : std::uint8_t { help, version, options, list, snap, raw, table };
enum class Format : std::uint8_t { text, json, csv };

/// The views point into the words that were parsed.
struct Arguments {
    Mode mode = Mode::help;
    std::string_view option;                  ///< The table's, without its dash.
    std::optional<std::string_view> pattern;  ///< `-name`
    std::optional<std::string_view> home;     ///< `-J-Duser.home`
    std::string_view vmid;
    Schedule schedule;
    Format format = Format::text;
    std::int32_t header_every = 0;  ///< `-h`; zero for once.
    bool timestamp = false;
    bool descending = false;
    bool verbose = false;
    bool constants = false;
    bool strings = false;
    bool show_unsupported = false;
};

/// Accepts what jstat does, and `--json`, `--csv` and fractions in an interval. Throws Error.
[[nodiscard]] Arguments parse_arguments(std::span<const std::string_view> words);

}  // namespace pdstat::jstat
