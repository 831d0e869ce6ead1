// The figures that several runtimes publish under the same names.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "jstat_like/common/entry_watch.hpp"
#include "jstat_like/runtimes/counters.hpp"

namespace pdstat {

/// Sets `product`, `vendor` and `version`.
void read_product(const Counters& counters, Description& description);

/// Follows the counters of CPU time by thread group.
class GroupCounters {
public:
    /// With `are_stale`, only their names.
    [[nodiscard]] std::vector<GroupCpu> read(const Counters& counters, bool are_stale);

private:
    struct Group {
        std::string counter;
        Rising<Seconds> time{};
    };

    EntryWatch entries_;
    std::vector<Group> groups_;
};

/// Follows the counters of each collector's count and time.
class CollectionCounters {
public:
    /// The collections of the collector with that index, under the name that it has in the region. Nothing if
    /// there is no such collector. One that has begun and not ended is left out unless `counts_begun`.
    [[nodiscard]] std::optional<Collections> read(const Counters& counters, std::size_t index,
                                                  bool counts_begun);

private:
    struct Totals {
        Rising<std::int64_t> count;
        Rising<Seconds> time, cpu;
    };

    std::array<Totals, perfdata::names::collectors.size()> totals_{};
};

/// Adds to a list, under a name that no other has.
void add_collections(Collections collections, std::vector<Collections>& list);

/// Follows the counters of classes, threads and compilation.
class JavaCounters {
public:
    [[nodiscard]] JavaActivity read(const Counters& counters);

private:
    Rising<std::int64_t> classes_loaded_, classes_unloaded_, started_threads_;
    Rising<Seconds> compilation_;
};

}  // namespace pdstat
