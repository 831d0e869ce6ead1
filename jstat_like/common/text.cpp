#include "jstat_like/common/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>

namespace pdstat {
namespace {

bool is_control(char32_t character) {
    return character < 0x20 || (character >= 0x7F && character < 0xA0) ||
           (character >= 0x2028 && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
}

std::string escape(char32_t character) {
    switch (character) {
        case '\n':
            return "\\n";
        case '\r':
            return "\\r";
        case '\t':
            return "\\t";
        default:
            const auto number = static_cast<std::uint32_t>(character);
            return number < 0x80 ? fmt::format("\\x{:02x}", number) : fmt::format("\\u{:04x}", number);
    }
}

/// Calls `append(result, character, its bytes)` for each character, unless all are plain ASCII.
template <typename Append>
std::string rewrite(std::string_view text, Append append) {
    if (is_plain_ascii(text)) {
        return std::string{text};
    }
    std::string result;
    while (!text.empty()) {
        const std::string_view before = text;
        const auto character = take_character(text);
        append(result, character, before.substr(0, before.size() - text.size()));
    }
    return result;
}

}  // namespace

bool is_plain_ascii(std::string_view text) noexcept {
    return std::ranges::count_if(text, [](char byte) { return byte < ' ' || byte > '~'; }) == 0;
}

std::optional<char32_t> take_character(std::string_view& rest) noexcept {
    const auto lead = static_cast<unsigned char>(rest.front());
    rest.remove_prefix(1);
    if (lead < 0x80) {
        return lead;
    }
    if (lead < 0xC2 || lead > 0xF4) {
        return std::nullopt;
    }
    const int length = std::countl_one(lead);
    char32_t character = lead & (0x7FU >> length);
    for (int taken = 1; taken < length; ++taken) {
        const unsigned next = rest.empty() ? 0 : static_cast<unsigned char>(rest.front());
        const bool out_of_range =
            taken == 1 &&
            ((lead == 0xE0 && next < 0xA0) || (lead == 0xF0 && next < 0x90) || (lead == 0xF4 && next > 0x8F));
        if ((next & 0xC0) != 0x80 || out_of_range) {
            return std::nullopt;
        }
        character = character << 6 | (next & 0x3F);
        rest.remove_prefix(1);
    }
    const bool is_surrogate = character >= 0xD800 && character <= 0xDFFF;
    return is_surrogate ? std::nullopt : std::optional{character};
}

std::string valid_utf8(std::string_view text) {
    return rewrite(text, [](std::string& result, std::optional<char32_t> character, std::string_view bytes) {
        result += character ? bytes : "\uFFFD";
    });
}

std::string printable(std::string_view text) {
    return rewrite(text, [](std::string& result, std::optional<char32_t> character, std::string_view bytes) {
        if (!character) {
            for (const char byte : bytes) {
                result += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
            }
        } else if (is_control(*character)) {
            result += escape(*character);
        } else {
            result += bytes;
        }
    });
}

}  // namespace pdstat
