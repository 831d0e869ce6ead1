#pragma once

#include <perfdata/name_space.hpp>

#include <array>
#include <cstddef>
#include <string_view>

#include "perfdata/writer/atomic_record.hpp"

namespace perfdata::detail {

/// The start of `text` that fits in `max_bytes`: up to its first NUL, and no half of a UTF-8 character.
[[nodiscard]] std::string_view fit_text(std::string_view text, std::size_t max_bytes) noexcept;

/// Holds a string value in private memory. Only the constructor allocates, and nothing locks.
class TextCell {
public:
    using Buffer = std::array<Word, max_text_bytes / sizeof(Word) + 1>;

    TextCell(std::size_t max_bytes, std::string_view initial);

    void set(std::string_view text) noexcept;

    /// The text, held in `buffer`.
    [[nodiscard]] std::string_view get(Buffer& buffer) const noexcept;

    /// Changes with each set(), and is never zero.
    [[nodiscard]] std::uint64_t version() const noexcept { return words_.version(); }

    [[nodiscard]] std::size_t max_bytes() const noexcept { return max_bytes_; }

private:
    std::size_t max_bytes_;
    AtomicWords<8> words_;
};

}  // namespace perfdata::detail
