// Checks a region's bytes and indexes its entries.
#pragma once

#include <perfdata/error.hpp>
#include <perfdata/snapshot.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "perfdata/format/layout.hpp"

namespace perfdata::reader {

/// The region is there, but its writer has not yet declared it readable.
class NotReady : public Error {
public:
    explicit NotReady(const std::string& message) : Error{Errc::no_region, message} {}
};

/// The prologue that starts a region of `capacity` bytes. Throws Error unless it is sound.
[[nodiscard]] format::Prologue checked_prologue(std::span<const char> start, std::size_t capacity);

/// Keeps one Snapshot's index in step with the bytes that are copied into it.
class Indexer {
public:
    /// Indexes the entries that are new in `snapshot`, or all if the bytes are another region's.
    /// A half-written last entry is left for later; other damage throws Error.
    void update(Snapshot& snapshot);

    /// Empties the index, keeping the bytes.
    void reset(Snapshot& snapshot) noexcept;

    /// See Snapshot::position().
    [[nodiscard]] static std::optional<std::size_t> position_of(const Snapshot& snapshot,
                                                                std::string_view name) noexcept;

private:
    /// Where a name is in the hash table, or else the free bucket where it belongs.
    struct Place {
        std::size_t bucket;
        std::uint32_t tag;  // the bits of the name's hash that its bucket keeps
    };

    /// Nothing if too many names collide.
    [[nodiscard]] static std::optional<Place> place_of(const Snapshot& snapshot,
                                                       std::string_view name) noexcept;
    static void reserve(Snapshot& snapshot, std::size_t entries);
    static void insert(Snapshot& snapshot, const Snapshot::Slot& slot);
    static void check_frequency(const Snapshot& snapshot);
    [[nodiscard]] std::size_t hash_of_last(const Snapshot& snapshot) const noexcept;

    std::size_t walked_ = 0;  // entries, duplicates included
    // The last entry's header and name. If their hash changes, the region has been overwritten.
    std::size_t last_at_ = 0, last_bytes_ = 0, last_hash_ = 0;
};

}  // namespace perfdata::reader
