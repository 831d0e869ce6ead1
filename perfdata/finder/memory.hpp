#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

namespace perfdata::finder {

/// Another process's memory. Any address may be unreadable, and no byte can be trusted.
class Memory {
public:
    /// Fills the buffer from an address as far as it can, and returns how far that is.
    using Read = std::function<std::size_t(std::uint64_t address, std::span<char> buffer)>;

    explicit Memory(Read read) : read_{std::move(read)} {}

    /// The readable start of a range, held in `buffer`.
    [[nodiscard]] std::span<const char> read(std::uint64_t address, std::span<char> buffer) const {
        return buffer.first(read_(address, buffer));
    }

    /// The object at an address.
    template <typename Plain>
    [[nodiscard]] std::optional<Plain> get(std::uint64_t address) const {
        Plain value{};
        const std::span bytes{reinterpret_cast<char*>(&value), sizeof value};
        return read_(address, bytes) == sizeof value ? std::optional{value} : std::nullopt;
    }

    /// Whether the string at an address is `text`, which must be shorter than 64 bytes.
    [[nodiscard]] bool holds(std::uint64_t address, std::string_view text) const {
        std::array<char, 64> buffer{};
        const auto bytes = read(address, std::span{buffer}.first(text.size() + 1));
        return bytes.size() > text.size() && bytes.back() == '\0' && text == buffer.data();
    }

private:
    Read read_;
};

}  // namespace perfdata::finder
