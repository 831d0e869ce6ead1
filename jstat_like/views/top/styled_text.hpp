// Styled text and its layout, independent of the library that draws it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pdstat::top {

enum class Style : std::uint8_t {
    plain,
    strong,
    faint,
    accent,
    good,
    warning,
    bad,
    heading,
    sorted,
    selected
};

/// Text in one style. It must be safe to show: ours, or from displayable().
struct StyledText {
    std::string text;
    Style style = Style::plain;
};
using Line = std::vector<StyledText>;
using Lines = std::vector<Line>;

struct Size {
    std::size_t width, height;
};

/// Takes the character set from the environment if that is UTF-8, and otherwise keeps to ASCII.
void adopt_locale();

/// `unicode` in a UTF-8 locale, and otherwise `ascii`.
[[nodiscard]] std::string_view glyph(std::string_view unicode, std::string_view ascii);

/// A target's text with control characters escaped, and `?` for what the locale cannot show.
[[nodiscard]] std::string displayable(std::string_view text);

/// In columns of the terminal.
[[nodiscard]] std::size_t width_of(std::string_view text);

/// Takes as much as fits into `width` columns off the front of `rest`.
[[nodiscard]] std::string_view take_columns(std::string_view& rest, std::size_t width);

/// Exactly `width` columns: padded on the right, or cut with an ellipsis.
[[nodiscard]] std::string fit(std::string_view text, std::size_t width);

/// A key, and what it does.
using Hint = std::pair<std::string_view, std::string_view>;

/// `line`, followed by the hints.
[[nodiscard]] Line hints(std::initializer_list<Hint> keys, Line line = {});

/// Whether `text` holds `part`, whatever the case of their ASCII letters.
[[nodiscard]] bool mentions(std::string_view text, std::string_view part);

}  // namespace pdstat::top
