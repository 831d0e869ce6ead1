// Text that comes from the operating system.
#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>

namespace perfdata::os {

/// The number that is the whole of `text`, if it fits.
template <std::integral Integer>
[[nodiscard]] std::optional<Integer> parse_integer(std::string_view text, int base = 10) noexcept {
    Integer value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
    return error == std::errc{} && end == text.end() ? std::optional{value} : std::nullopt;
}

/// Takes the text before the first `separator`, and that separator, off the front of `rest`.
[[nodiscard]] constexpr std::string_view take_until(std::string_view& rest, char separator) noexcept {
    const std::string_view taken = rest.substr(0, rest.find(separator));
    rest.remove_prefix(taken.size() == rest.size() ? taken.size() : taken.size() + 1);
    return taken;
}

/// Takes `prefix` off the front of `rest`. False if `rest` does not start with it.
constexpr bool take_prefix(std::string_view& rest, std::string_view prefix) noexcept {
    const bool found = rest.starts_with(prefix);
    rest.remove_prefix(found ? prefix.size() : 0);
    return found;
}

/// What an `errno` value means.
[[nodiscard]] std::string describe_error(int error_number);

}  // namespace perfdata::os
