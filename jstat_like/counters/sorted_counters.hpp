// The counters of a snapshot in the order in which the JDK's tools list them.
#pragma once

#include <perfdata/snapshot.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace pdstat {

/// A snapshot's entries, and those that the JDK makes up from the prologue, in ascending order of name.
/// Must not outlive the snapshot, nor the text that the `added` entries point to.
class SortedCounters {
public:
    explicit SortedCounters(const perfdata::Snapshot& snapshot, std::vector<perfdata::Entry> added = {});

    [[nodiscard]] std::size_t size() const noexcept { return keys_.size(); }

    /// Up to `most` entries, from the one at `first` on. `first` must not be above size().
    [[nodiscard]] std::vector<perfdata::Entry> slice(std::size_t first, std::size_t most) const;

    [[nodiscard]] std::vector<perfdata::Entry> all() const { return slice(0, size()); }

private:
    /// What is sorted in place of an Entry, which is twice as large.
    struct Key {
        std::uint64_t letters;  // the eight bytes of the name that are being compared, as a big-endian number
        const char* rest;       // of the name, after those
        std::uint32_t rest_bytes;
        std::uint32_t position;  // in the snapshot, and then on through `added_`

        void take_letters() noexcept;
    };

    [[nodiscard]] perfdata::Entry entry_at(std::size_t position) const noexcept;
    void sort();

    const perfdata::Snapshot* snapshot_;
    std::vector<perfdata::Entry> added_;
    std::vector<Key> keys_;
};

}  // namespace pdstat
