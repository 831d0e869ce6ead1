#include "perfdata/writer/text_cell.hpp"

namespace perfdata::detail {
namespace {

/// The words that hold a text and its NUL.
constexpr std::size_t words_for(std::size_t bytes) noexcept { return bytes / sizeof(Word) + 1; }

constexpr bool continues_character(char byte) noexcept {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

}  // namespace

std::string_view fit_text(std::string_view text, std::size_t max_bytes) noexcept {
    if (text.size() > max_bytes) {
        std::size_t end = max_bytes;
        while (end > 0 && max_bytes - end < 3 && continues_character(text[end])) {
            --end;
        }
        text = text.substr(0, end);
    }
    return text.substr(0, text.find('\0'));
}

TextCell::TextCell(std::size_t max_bytes, std::string_view initial)
    : max_bytes_{max_bytes}, words_{words_for(max_bytes)} {
    set(initial);
}

void TextCell::set(std::string_view text) noexcept {
    text = fit_text(text, max_bytes_);
    Buffer buffer;
    const auto words = std::span{buffer}.first(words_for(text.size()));
    words.back() = 0;
    text.copy(reinterpret_cast<char*>(words.data()), text.size());
    // This fails only while seven other threads are setting the text, and theirs is as new as ours.
    words_.write(std::as_bytes(words), std::nullopt);
}

std::string_view TextCell::get(Buffer& buffer) const noexcept {
    words_.read(std::as_writable_bytes(std::span{buffer}.first(words_for(max_bytes_))));
    return reinterpret_cast<const char*>(buffer.data());
}

}  // namespace perfdata::detail
