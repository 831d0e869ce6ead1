#include "jstat_like/counters/sorted_counters.hpp"

#include <endian.h>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "perfdata/os/populate.hpp"
#include "perfdata/reader/prologue_entries.hpp"

namespace pdstat {

SortedCounters::SortedCounters(const perfdata::Snapshot& snapshot, std::vector<perfdata::Entry> added)
    : snapshot_{&snapshot}, added_{std::move(added)} {
    std::ranges::copy_if(perfdata::reader::prologue_entries(snapshot), std::back_inserter(added_),
                         [&](const perfdata::Entry& entry) { return !snapshot.position(entry.name); });
    const std::size_t count = snapshot.size() + added_.size();
    perfdata::os::reserve_and_populate(keys_, count);
    for (std::uint32_t position = 0; position < count; ++position) {
        const std::string_view name = entry_at(position).name;
        keys_.push_back({.letters = 0,
                         .rest = name.data(),
                         .rest_bytes = static_cast<std::uint32_t>(name.size()),
                         .position = position});
    }
    sort();
}

std::vector<perfdata::Entry> SortedCounters::slice(std::size_t first, std::size_t most) const {
    const auto keys = std::span{keys_}.subspan(first, std::min(most, size() - first));
    std::vector<perfdata::Entry> entries;
    perfdata::os::reserve_and_populate(entries, keys.size());
    for (const Key& key : keys) {
        entries.push_back(entry_at(key.position));
    }
    return entries;
}

perfdata::Entry SortedCounters::entry_at(std::size_t position) const noexcept {
    return position < snapshot_->size() ? (*snapshot_)[position] : added_[position - snapshot_->size()];
}

/// A name that ends is padded with zeros, which no name contains.
void SortedCounters::Key::take_letters() noexcept {
    const std::uint32_t taken = std::min<std::uint32_t>(rest_bytes, sizeof letters);
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, rest, taken);
    letters = be64toh(bytes);
    rest += taken;
    rest_bytes -= taken;
}

/// Sorts by the first eight bytes of each name, and then each run of equal keys by the next eight. Names
/// share long prefixes, which are thus read once and not in every comparison.
void SortedCounters::sort() {
    for (std::vector<std::span<Key>> runs{keys_}; !runs.empty();) {
        std::span<Key> run = runs.back();
        runs.pop_back();
        std::ranges::for_each(run, &Key::take_letters);
        boost::sort::pdqsort_branchless(run.begin(), run.end(), [](const Key& first, const Key& second) {
            return first.letters < second.letters;
        });
        while (!run.empty()) {
            const std::uint64_t letters = run.front().letters;
            const std::span equal{run.begin(), std::ranges::find_if(run, [&](const Key& key) {
                                      return key.letters != letters;
                                  })};
            if (equal.size() > 1 && letters != 0) {
                runs.push_back(equal);
            }
            run = run.subspan(equal.size());
        }
    }
}

}  // namespace pdstat
