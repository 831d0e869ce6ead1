// Reading the format's structures out of untrusted bytes, in either byte order.
#pragma once

#include <bit>
#include <concepts>
#include <cstring>
#include <span>

#include "perfdata/format/layout.hpp"

namespace perfdata::reader {

/// The object at `offset`, which the caller has checked to lie within `bytes`.
template <typename Plain>
[[nodiscard]] Plain load(std::span<const char> bytes, std::size_t offset) noexcept {
    Plain value;
    std::memcpy(&value, bytes.subspan(offset, sizeof value).data(), sizeof value);
    return value;
}

/// `value`, with its bytes reversed if `swapped`.
template <std::integral Integer>
[[nodiscard]] Integer to_native(Integer value, bool swapped) noexcept {
    return swapped ? std::byteswap(value) : value;
}

/// The prologue that starts `bytes`, with its numbers in our byte order.
[[nodiscard]] inline format::Prologue load_prologue(std::span<const char> bytes) noexcept {
    auto prologue = load<format::Prologue>(bytes, 0);
    const bool swapped = prologue.byte_order != format::native_order;
    for (std::int32_t* field :
         {&prologue.used_bytes, &prologue.overflow_bytes, &prologue.first_entry_at, &prologue.entry_count}) {
        *field = to_native(*field, swapped);
    }
    prologue.last_added = to_native(prologue.last_added, swapped);
    return prologue;
}

/// The entry header at `offset`, with its numbers in our byte order.
[[nodiscard]] inline format::EntryHeader load_header(std::span<const char> bytes, std::size_t offset,
                                                     bool swapped) noexcept {
    auto header = load<format::EntryHeader>(bytes, offset);
    for (std::int32_t* field : {&header.entry_bytes, &header.name_at, &header.text_bytes, &header.value_at}) {
        *field = to_native(*field, swapped);
    }
    return header;
}

}  // namespace perfdata::reader
