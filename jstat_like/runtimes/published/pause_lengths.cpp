#include "jstat_like/runtimes/published/pause_lengths.hpp"

#include <algorithm>
#include <utility>

#include "perfdata/os/text.hpp"

namespace pdstat::published {

void PauseLengths::read(const Counters& counters, Sample& sample) {
    const auto published_count = counters.amount(perfdata::names::pause_count);
    const auto time = time_(counters.time(perfdata::names::pause_time));
    if (!published_count || !time) {
        return;
    }
    if (entries_.changed(counters.snapshot())) {
        find_buckets(counters.snapshot());
    }
    Histogram histogram{.sum = time->count()};
    histogram.buckets.reserve(buckets_.size());
    std::int64_t so_far = 0;
    for (Bucket& bucket : buckets_) {
        so_far = bucket.count(
            std::max(so_far, counters.amount(counters.snapshot()[bucket.position].name).value_or(0)));
        histogram.buckets.push_back({bucket.bound, so_far});
    }
    histogram.count = count_(std::max(so_far, *published_count));
    sample.pause_lengths = std::move(histogram);
    // The child of a fork knows its own longest pause only once that is longer than its parent's.
    const auto longest = Counters{counters.snapshot()}.time(perfdata::names::pause_longest);
    if (longest == Seconds{} || counters.amount(perfdata::names::pause_longest) > 0) {
        sample.longest_pause = longest;
    }
}

void PauseLengths::find_buckets(const perfdata::Snapshot& snapshot) {
    constexpr std::size_t most_buckets = 64;
    constexpr std::string_view prefix = perfdata::names::pause_bucket_prefix;
    const std::vector<Bucket> before = std::exchange(buckets_, {});
    double highest = 0;
    for (std::size_t position = 0; position < snapshot.size() && buckets_.size() < most_buckets; ++position) {
        const std::string_view name = snapshot[position].name;
        const auto nanos = name.starts_with(prefix)
                               ? perfdata::os::parse_integer<std::int64_t>(name.substr(prefix.size()))
                               : 0;
        if (const double bound = Seconds{std::chrono::nanoseconds{nanos.value_or(0)}}.count();
            bound > highest) {
            highest = bound;
            const auto old = std::ranges::find(before, bound, &Bucket::bound);
            buckets_.push_back({position, bound, old != before.end() ? old->count : Rising<std::int64_t>{}});
        }
    }
}

}  // namespace pdstat::published
