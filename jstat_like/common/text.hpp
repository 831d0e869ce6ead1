// Making a target's bytes safe to show.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pdstat {

/// Whether it is all printable ASCII, which is safe anywhere as it is.
[[nodiscard]] bool is_plain_ascii(std::string_view text) noexcept;

/// Takes one character off the front of `rest`, which must not be empty. Nothing for malformed UTF-8, of
/// which it takes as much as could have begun one character: the JDK's rule, on which equal output depends.
[[nodiscard]] std::optional<char32_t> take_character(std::string_view& rest) noexcept;

/// `text` with U+FFFD in place of whatever is not UTF-8, as the JDK's tools print it.
[[nodiscard]] std::string valid_utf8(std::string_view text);

/// Valid UTF-8 on one line that cannot steer a terminal: control characters, marks that reorder text and
/// malformed bytes become `\n`, `\x1b`, `\u202e` and the like.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace pdstat
