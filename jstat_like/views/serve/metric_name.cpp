#include "jstat_like/views/serve/metric_name.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace pdstat::serve {
namespace {

using perfdata::Units;
using namespace std::string_view_literals;

constexpr std::array reserved_prefixes{"jvm_"sv,    "dotnet_"sv,   "process_"sv,
                                       "pdstat_"sv, "perfdata_"sv, "scrape_"sv};
constexpr std::array reserved_suffixes{"_total"sv, "_count"sv, "_sum"sv, "_bucket"sv};

constexpr bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }
constexpr bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Lower-case words, joined by single underscores.
std::string snake_case(std::string_view name) {
    std::string words;
    char previous = 0;
    bool word_ended = false;
    for (const char letter : name) {
        if (is_lower(letter) || is_digit(letter) || is_upper(letter)) {
            if (!words.empty() && (word_ended || (is_upper(letter) && is_lower(previous)))) {
                words += '_';
            }
            words += is_upper(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
            word_ended = false;
        } else {
            word_ended = true;
        }
        previous = letter;
    }
    return words;
}

std::string_view unit_suffix(Units units) {
    switch (units) {
        case Units::bytes:
            return "_bytes";
        case Units::ticks:
            return "_seconds";
        case Units::hertz:
            return "_hertz";
        default:
            return "";
    }
}

}  // namespace

std::string metric_name(const CounterKind& kind) {
    std::string name = snake_case(kind.name);
    if (name.empty()) {
        name = "unnamed";
    }
    if (kind.is_total && name.ends_with("_total")) {
        name.resize(name.rfind('_'));
    }
    if (const std::string_view unit = unit_suffix(kind.units); !name.ends_with(unit)) {
        name += unit;
    }
    if (kind.is_total) {
        name += "_total";
    } else if (std::ranges::any_of(reserved_suffixes, [&](auto suffix) { return name.ends_with(suffix); })) {
        name += "_value";
    }
    const bool reserved =
        is_digit(name[0]) || name == "up" ||
        std::ranges::any_of(reserved_prefixes, [&](auto prefix) { return name.starts_with(prefix); });
    return reserved ? "app_" + name : name;
}

}  // namespace pdstat::serve
