#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "jstat_like/common/entry_watch.hpp"
#include "jstat_like/runtimes/counters.hpp"

namespace pdstat::published {

/// Follows the writer's histogram of pauses.
class PauseLengths {
public:
    /// Sets `pause_lengths` and `longest_pause`.
    void read(const Counters& counters, Sample& sample);

private:
    struct Bucket {
        std::size_t position;
        double bound;
        Rising<std::int64_t> count{};
    };

    void find_buckets(const perfdata::Snapshot& snapshot);

    EntryWatch entries_;
    std::vector<Bucket> buckets_;
    Rising<std::int64_t> count_;
    Rising<Seconds> time_;
};

}  // namespace pdstat::published
