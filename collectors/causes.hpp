#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace perfdata::detail {

/// Stands for the text of a cause.
enum class CauseId : std::uint8_t { no_gc = 0, other = 1 };

/// Numbers the texts of causes, so that a hook can record one in a byte. Never locks or allocates.
class Causes {
public:
    static constexpr std::size_t max_bytes = 79;
    static constexpr std::size_t max_count = 128;

    Causes() noexcept;

    /// CauseId::other once the table is full.
    CauseId id_of(std::string_view text) noexcept;

    [[nodiscard]] std::string_view text_of(CauseId id) const noexcept;

private:
    struct Slot {
        std::atomic<bool> filled{false};
        std::uint8_t size = 0;
        std::array<char, max_bytes> letters{};

        [[nodiscard]] std::string_view text() const noexcept { return {letters.data(), size}; }
    };

    std::array<Slot, max_count> slots_;
    std::atomic<std::size_t> taken_{0};
};

}  // namespace perfdata::detail
