// The counters that an application makes for itself, as series.
#pragma once

#include <perfdata/snapshot.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "jstat_like/common/entry_watch.hpp"
#include "jstat_like/model/counters.hpp"
#include "jstat_like/views/serve/exposition.hpp"

namespace pdstat {

/// How many of one process's own counters are exported: the oldest.
inline constexpr std::size_t most_own_counters = 1000;

/// A valid metric name for any counter, with the suffixes of its units and type. It is none of the
/// exporter's or Prometheus's own, and a gauge's is never a counter's.
[[nodiscard]] std::string metric_name(const perfdata::Entry& entry);

/// Exports one process's own counters. Of those that get the same metric name, all but the oldest have
/// their own name in a `counter` label.
class OwnCounters {
public:
    void add_series(const Counters& counters, std::string_view process_labels, Exposition& exposition);

    /// How many were left out for being too many, or for a name that is empty or longer than `longest_name`.
    [[nodiscard]] std::size_t dropped() const { return dropped_; }

private:
    struct Series {
        std::shared_ptr<Family> family;
        std::size_t name_hash;
        Rising<std::int64_t> total;
        std::uint32_t position;
        bool labelled;
    };

    void plan(const perfdata::Snapshot& snapshot, Exposition& exposition);

    EntryWatch entries_;
    std::vector<Series> series_;
    std::size_t dropped_ = 0;
};

}  // namespace pdstat
