// Regions put together byte by byte, without the writer.
#pragma once

#include <perfdata/snapshot.hpp>

#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include "perfdata/format/layout.hpp"
#include "perfdata/reader/decode.hpp"

namespace testing {

class RegionBuilder {
public:
    explicit RegionBuilder(perfdata::format::ByteOrder order = perfdata::format::native_order)
        : swapped_{order != perfdata::format::native_order} {
        using namespace perfdata::format;
        Prologue prologue{};
        prologue.magic = magic;
        prologue.byte_order = order;
        prologue.major_version = major_version;
        prologue.accessible = 1;
        bytes_.append(reinterpret_cast<const char*>(&prologue), sizeof prologue);
        put<std::int32_t>(offsetof(Prologue, first_entry_at), sizeof prologue);
        put<std::int32_t>(offsetof(Prologue, used_bytes), sizeof prologue);
    }

    /// Returns the offset of the value.
    std::size_t add(std::string_view name, std::int64_t value,
                    perfdata::Units units = perfdata::Units::none) {
        const std::size_t at = append(name, 0, units);
        put(at, value);
        return at;
    }

    /// Returns the offset of the value.
    std::size_t add_text(std::string_view name, std::string_view text) {
        const std::size_t at = append(name, text.size() + 1, perfdata::Units::string);
        text.copy(&bytes_.at(at), text.size());
        return at;
    }

    /// Overwrites a number, in the region's byte order.
    template <std::integral Integer>
    void put(std::size_t offset, Integer value) {
        value = perfdata::reader::to_native(value, swapped_);
        std::memcpy(&bytes_.at(offset), &value, sizeof value);
    }

    /// The part in use.
    [[nodiscard]] const std::string& bytes() const { return bytes_; }

private:
    std::size_t append(std::string_view name, std::size_t text_bytes, perfdata::Units units) {
        using namespace perfdata::format;
        const EntryHeader header =
            make_header(name.size(), text_bytes, units, perfdata::Variability::variable, true);
        const std::size_t at = bytes_.size();
        bytes_.append(reinterpret_cast<const char*>(&header), sizeof header).append(name);
        bytes_.resize(at + static_cast<std::size_t>(header.entry_bytes));
        put(at + offsetof(EntryHeader, entry_bytes), header.entry_bytes);
        put(at + offsetof(EntryHeader, name_at), header.name_at);
        put(at + offsetof(EntryHeader, text_bytes), header.text_bytes);
        put(at + offsetof(EntryHeader, value_at), header.value_at);
        put(offsetof(Prologue, used_bytes), static_cast<std::int32_t>(bytes_.size()));
        put(offsetof(Prologue, entry_count), ++entries_);
        return at + static_cast<std::size_t>(header.value_at);
    }

    bool swapped_;
    std::string bytes_;
    std::int32_t entries_ = 0;
};

[[nodiscard]] inline perfdata::Snapshot parse_region(std::string_view bytes) {
    return perfdata::Snapshot::parse(std::as_bytes(std::span{bytes}));
}

/// Whether every entry lies within the snapshot's bytes, and is the one found under its name.
[[nodiscard]] inline bool is_sound(const perfdata::Snapshot& snapshot) {
    const std::string_view all{reinterpret_cast<const char*>(snapshot.bytes().data()),
                               snapshot.bytes().size()};
    const auto is_inside = [&](std::string_view part) {
        return part.empty() ||
               (part.data() >= all.data() && part.data() + part.size() <= all.data() + all.size());
    };
    for (std::size_t at = 0; at < snapshot.size(); ++at) {
        const perfdata::Entry entry = snapshot[at];
        if (!is_inside(entry.name) || !is_inside(entry.text) || snapshot.position(entry.name) != at) {
            return false;
        }
    }
    return true;
}

}  // namespace testing
