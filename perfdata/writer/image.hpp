#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "perfdata/format/layout.hpp"
#include "perfdata/os/zeroed_array.hpp"
#include "perfdata/writer/registry.hpp"

namespace perfdata::detail {

/// A run of a region's bytes.
struct ByteRange {
    std::size_t at;
    std::size_t size;
};

/// A region's bytes in private memory, and which of its pages have changed.
class Image {
public:
    explicit Image(std::size_t capacity_bytes);

    /// Writes the header and name of the next entry, or counts it as overflow if it has no place.
    void append(const Definition& definition, std::chrono::nanoseconds uptime);

    [[nodiscard]] std::int64_t number_at(std::size_t at) const noexcept;
    void store(std::size_t at, std::int64_t value) noexcept;
    /// Fills `room` with `text` and then zeros.
    void store(ByteRange room, std::string_view text) noexcept;

    /// Whether anything has changed since forget_news().
    [[nodiscard]] bool has_news() const noexcept { return has_news_; }
    void forget_news() noexcept { has_news_ = false; }

    /// The runs of entries before `end` that have changed since the last call. Valid until the next.
    [[nodiscard]] std::span<const ByteRange> take_changes(std::size_t end);

    [[nodiscard]] std::span<const std::byte> bytes() const noexcept { return bytes_.span(); }
    [[nodiscard]] const format::Prologue& prologue() const noexcept { return prologue_; }
    [[nodiscard]] std::size_t used_bytes() const noexcept {
        return static_cast<std::size_t>(prologue_.used_bytes);
    }
    [[nodiscard]] std::size_t last_entry_at() const noexcept { return last_entry_at_; }

private:
    static constexpr std::size_t page_bytes = 4096;

    os::ZeroedArray<std::byte> bytes_;
    format::Prologue prologue_;
    std::size_t last_entry_at_ = 0;
    bool has_news_ = false;
    std::vector<std::uint8_t> changed_pages_;
    std::vector<ByteRange> changes_;
};

}  // namespace perfdata::detail
