#pragma once

#include <perfdata/export.h>
#include <perfdata/attributes.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace perfdata {

namespace reader {
class Indexer;
class Sampler;
}  // namespace reader

/// One counter. The views point into its Snapshot, and may hold any byte but NUL.
struct Entry {
    std::string_view name;
    Units units;
    Variability variability;
    bool supported;         ///< Whether `jstat -snap` shows it by default.
    std::int64_t integer;   ///< Zero for a string.
    std::string_view text;  ///< Empty for a number.

    /// Whether the value is `text` and not `integer`.
    [[nodiscard]] bool is_text() const noexcept { return units == Units::string; }
};

/// How far a snapshot's values can be trusted. HotSpot does not say, so its regions are always current.
enum class Freshness : std::uint8_t {
    current,
    stalled,  ///< Consistent but old: the publisher is more than three periods and a second late.
    torn,     ///< The publisher stopped or died in the middle of a tick, so values may disagree.
};

/// A private copy of a region. Names are unique: of two equal ones, the later entry counts.
///
/// Each entry has a position, in order of creation. Between samples of one Reader, positions stay as they
/// are while layout() does, and new entries only add to size(). A poller can thus look each name up once.
class PERFDATA_EXPORT Snapshot {
public:
    /// Yields each Entry by value, in order of position.
    class Iterator {
    public:
        using iterator_concept = std::forward_iterator_tag;
        using iterator_category = std::input_iterator_tag;
        using value_type = Entry;
        using difference_type = std::ptrdiff_t;
        using reference = Entry;
        using pointer = void;

        Iterator() = default;
        Iterator(const Snapshot& snapshot, std::size_t position)
            : snapshot_{&snapshot}, position_{position} {}

        Entry operator*() const noexcept { return (*snapshot_)[position_]; }
        Iterator& operator++() noexcept {
            ++position_;
            return *this;
        }
        Iterator operator++(int) noexcept { return {*snapshot_, position_++}; }
        bool operator==(const Iterator&) const = default;

    private:
        const Snapshot* snapshot_ = nullptr;
        std::size_t position_ = 0;
    };

    /// Copies a whole region from memory, in either byte order. Throws Error if it is none, or is damaged.
    [[nodiscard]] static Snapshot parse(std::span<const std::byte> region);

    /// The number of entries.
    [[nodiscard]] std::size_t size() const noexcept { return slots_.size(); }
    /// The entry at a position below size().
    [[nodiscard]] Entry operator[](std::size_t position) const noexcept;
    [[nodiscard]] Iterator begin() const noexcept { return {*this, 0}; }
    [[nodiscard]] Iterator end() const noexcept { return {*this, size()}; }

    /// The position of the entry with that name, in constant time.
    [[nodiscard]] std::optional<std::size_t> position(std::string_view name) const noexcept;
    /// The entry with that name.
    [[nodiscard]] std::optional<Entry> find(std::string_view name) const noexcept;
    /// The value of that entry, if there is one and it is a number.
    [[nodiscard]] std::optional<std::int64_t> integer(std::string_view name) const noexcept;
    /// The value of that entry, if there is one and it is a string.
    [[nodiscard]] std::optional<std::string_view> text(std::string_view name) const noexcept;

    /// Changes whenever positions may have: the region was rebuilt or replaced. No two Readers share a value.
    [[nodiscard]] std::uint64_t layout() const noexcept { return layout_; }
    /// Whether the publisher was keeping up when the copy was taken.
    [[nodiscard]] Freshness freshness() const noexcept { return freshness_; }
    /// The summed sizes of the entries that did not fit into the region, and so are missing here.
    [[nodiscard]] std::size_t overflow_bytes() const noexcept;
    /// The size of the region.
    [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }
    /// The region up to the end of its last entry. Padded with zeros to capacity(), it is an hsperfdata file.
    [[nodiscard]] std::span<const std::byte> bytes() const noexcept;

private:
    friend class reader::Indexer;
    friend class reader::Sampler;

    struct Slot {
        std::uint32_t name_at, name_bytes, value_at, text_bytes;
        Units units;
        Variability variability;
        bool supported;
    };

    std::vector<char> bytes_;
    std::vector<Slot> slots_;
    std::vector<std::uint32_t> buckets_;  // an open-addressed hash table from names to positions
    std::size_t indexed_bytes_ = 0;
    std::size_t capacity_ = 0;
    std::uint64_t layout_ = 0;
    bool swapped_ = false;  // the region's byte order is not ours
    Freshness freshness_ = Freshness::current;
};

}  // namespace perfdata
