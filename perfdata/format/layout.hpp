// The bytes of an hsperfdata 2.0 region: a prologue, entries back to back, then zeros.
// Entries are only ever appended. Integers are in the byte order that the prologue names.
#pragma once

#include <perfdata/attributes.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace perfdata::format {

inline constexpr std::array<std::uint8_t, 4> magic{0xCA, 0xFE, 0xC0, 0xC0};
inline constexpr std::uint8_t major_version = 2;
inline constexpr std::uint8_t minor_version = 0;  // the JDK refuses any other

/// The largest region that we write or read.
inline constexpr std::size_t max_region_bytes = std::size_t{64} << 20;

/// A process's file is `<temp_directory>/<directory_prefix><user>/<pid as it sees itself>`.
inline constexpr std::string_view temp_directory = "/tmp";
inline constexpr std::string_view directory_prefix = "hsperfdata_";

/// The name of the memfd that our writer maps, and keeps open, while it cannot have its file.
inline constexpr std::string_view memfd_name = "perfdata";

enum class ByteOrder : std::uint8_t { big = 0, little = 1 };
inline constexpr ByteOrder native_order =
    std::endian::native == std::endian::little ? ByteOrder::little : ByteOrder::big;

enum class ValueType : std::uint8_t { integer = 'J', text = 'B' };

/// The bit of EntryHeader::flags without which `jstat -snap` hides an entry.
inline constexpr std::uint8_t supported_flag = 1;

struct Prologue {
    std::array<std::uint8_t, 4> magic;
    ByteOrder byte_order;
    std::uint8_t major_version;
    std::uint8_t minor_version;
    std::uint8_t accessible;      // zero until the region may be read
    std::int32_t used_bytes;      // the prologue included
    std::int32_t overflow_bytes;  // of the entries that did not fit
    std::int64_t last_added;      // ticks since the start at which the last entry was added
    std::int32_t first_entry_at;
    std::int32_t entry_count;
};
static_assert(sizeof(Prologue) == 32);
static_assert(offsetof(Prologue, accessible) == 7 && offsetof(Prologue, last_added) == 16);
static_assert(std::has_unique_object_representations_v<Prologue>, "no hidden padding");

/// Followed by the name, a NUL, and the value. Offsets count from the entry's first byte.
struct EntryHeader {
    std::int32_t entry_bytes;  // zero ends the list
    std::int32_t name_at;
    std::int32_t text_bytes;  // the buffer of a string, its NUL included; zero for a number
    ValueType type;
    std::uint8_t flags;
    Units units;
    Variability variability;
    std::int32_t value_at;
};
static_assert(sizeof(EntryHeader) == 20);
static_assert(offsetof(EntryHeader, type) == 12 && offsetof(EntryHeader, value_at) == 16);
static_assert(std::has_unique_object_representations_v<EntryHeader>, "no hidden padding");

/// Entries, and numbers within them, start on multiples of this.
inline constexpr std::size_t alignment = 8;

[[nodiscard]] constexpr std::size_t round_up(std::size_t bytes, std::size_t multiple) noexcept {
    return (bytes + multiple - 1) / multiple * multiple;
}

/// The header of an entry laid out as HotSpot would. `text_bytes` is zero for a number.
[[nodiscard]] constexpr EntryHeader make_header(std::size_t name_bytes, std::size_t text_bytes, Units units,
                                                Variability variability, bool supported) noexcept {
    const bool is_text = text_bytes != 0;
    const std::size_t name_end = sizeof(EntryHeader) + name_bytes + 1;
    const std::size_t value_at = is_text ? name_end : round_up(name_end, alignment);
    const std::size_t value_end = value_at + (is_text ? text_bytes : sizeof(std::int64_t));
    return {.entry_bytes = static_cast<std::int32_t>(round_up(value_end, alignment)),
            .name_at = sizeof(EntryHeader),
            .text_bytes = static_cast<std::int32_t>(text_bytes),
            .type = is_text ? ValueType::text : ValueType::integer,
            .flags = supported ? supported_flag : std::uint8_t{0},
            .units = units,
            .variability = variability,
            .value_at = static_cast<std::int32_t>(value_at)};
}

}  // namespace perfdata::format
