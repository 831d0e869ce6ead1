// Writing JSON, one object at a time.
#pragma once

#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace pdstat {

/// A quoted JSON string in ASCII, whatever the bytes. Those that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string json_string(std::string_view text);

/// An object whose members keep the order in which they are added.
class JsonObject {
public:
    JsonObject& add(std::string_view key, std::string_view text) { return add_raw(key, json_string(text)); }
    JsonObject& add(std::string_view key, const JsonObject& object) { return add_raw(key, object.text()); }
    JsonObject& add(std::string_view key, std::span<const std::string> texts);
    /// `null` unless it is finite.
    JsonObject& add(std::string_view key, double number);

    template <std::integral Integer>
    JsonObject& add(std::string_view key, Integer number) {
        if constexpr (std::same_as<Integer, bool>) {
            return add_raw(key, number ? "true" : "false");
        } else {
            return add_raw(key, std::to_string(number));
        }
    }

    /// `null` if there is no value.
    template <typename Value>
    JsonObject& add(std::string_view key, const std::optional<Value>& value) {
        return value ? add(key, *value) : add_raw(key, "null");
    }

    /// Adds a value that is JSON already.
    JsonObject& add_raw(std::string_view key, std::string_view json);

    [[nodiscard]] bool empty() const { return members_.empty(); }
    [[nodiscard]] std::string text() const { return '{' + members_ + '}'; }
    /// text() and a newline.
    [[nodiscard]] std::string line() const { return text() + '\n'; }

private:
    std::string members_;
};

}  // namespace pdstat
