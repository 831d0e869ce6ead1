#include "jstat_like/views/top/styled_text.hpp"

#include <langinfo.h>

#include <algorithm>
#include <cctype>
#include <clocale>
#include <cwchar>

#include "jstat_like/common/text.hpp"

namespace pdstat::top {
namespace {

// NOLINTBEGIN(concurrency-mt-unsafe): only the main thread uses the locale
bool is_utf8() { return std::string_view{::nl_langinfo(CODESET)} == "UTF-8"; }

bool set_locale(const char* name) { return std::setlocale(LC_CTYPE, name) != nullptr; }
// NOLINTEND(concurrency-mt-unsafe)

/// Takes a character off `rest`. Negative if the locale does not know it.
int take_width(std::string_view& rest) {
    return ::wcwidth(static_cast<wchar_t>(take_character(rest).value_or('?')));
}

}  // namespace

void adopt_locale() {
    // A container often inherits the name of a locale that it does not have.
    if (!(set_locale("") || set_locale("C.UTF-8")) || !is_utf8()) {
        set_locale("C");
    }
}

std::string_view glyph(std::string_view unicode, std::string_view ascii) {
    return is_utf8() ? unicode : ascii;
}

std::string displayable(std::string_view text) {
    const std::string escaped = printable(text);
    std::string shown;
    for (std::string_view rest = escaped; !rest.empty();) {
        const std::string_view before = rest;
        const bool known = take_width(rest) >= 0;
        shown += known ? before.substr(0, before.size() - rest.size()) : "?";
    }
    return shown;
}

std::size_t width_of(std::string_view text) {
    std::size_t width = 0;
    while (!text.empty()) {
        width += static_cast<std::size_t>(std::max(take_width(text), 0));
    }
    return width;
}

std::string_view take_columns(std::string_view& rest, std::size_t width) {
    const std::string_view whole = rest;
    for (std::string_view ahead = rest; !ahead.empty(); rest = ahead) {
        const auto next = static_cast<std::size_t>(std::max(take_width(ahead), 0));
        if (next > width) {
            break;
        }
        width -= next;
    }
    return whole.substr(0, whole.size() - rest.size());
}

std::string fit(std::string_view text, std::size_t width) {
    std::string_view rest = text;
    std::string fitted{take_columns(rest, width)};
    if (!rest.empty() && width > 0) {
        fitted = take_columns(text, width - 1);
        fitted += glyph("…", "~");
    }
    return fitted.append(width - width_of(fitted), ' ');
}

Line hints(std::initializer_list<Hint> keys, Line line) {
    for (const auto& [key, action] : keys) {
        line.push_back({std::string{key}, Style::sorted});
        line.push_back({std::string{" "}.append(action).append("  ")});
    }
    return line;
}

bool mentions(std::string_view text, std::string_view part) {
    const auto same = [](unsigned char one, unsigned char other) {
        return std::tolower(one) == std::tolower(other);
    };
    return part.empty() ||
           // NOLINTNEXTLINE(modernize-use-ranges): Clang 14 cannot compile its subrange
           std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}

}  // namespace pdstat::top
