#include "jstat_like/runtimes/published/histograms.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "jstat_like/runtimes/application_counters.hpp"
#include "perfdata/os/text.hpp"

namespace pdstat::published {

namespace suffixes = perfdata::names::histogram;

std::size_t Histograms::read(const Counters& counters, ApplicationFigures& figures) {
    const perfdata::Snapshot& snapshot = counters.snapshot();
    if (entries_.changed(snapshot)) {
        find(snapshot);
    }
    const auto frequency = static_cast<double>(counters.amount(perfdata::names::frequency).value_or(0));
    for (Found& found : found_) {
        const perfdata::Units units = snapshot[found.sum.position].units;
        const double divisor = units == perfdata::Units::ticks ? frequency : 1;
        if (divisor <= 0) {
            continue;
        }
        Histogram histogram{.name = found.name, .units = units};
        std::int64_t so_far = 0;
        for (Part& bucket : found.buckets) {
            so_far = bucket.value(std::max(so_far, snapshot[bucket.position].integer));
            histogram.buckets.push_back({static_cast<double>(bucket.bound) / divisor, so_far});
        }
        histogram.count = found.count.value(std::max(so_far, snapshot[found.count.position].integer));
        histogram.sum = static_cast<double>(found.sum.value(snapshot[found.sum.position].integer)) / divisor;
        figures.histograms.push_back(std::move(histogram));
    }
    return dropped_;
}

void Histograms::find(const perfdata::Snapshot& snapshot) {
    found_.clear();
    parts_.assign(snapshot.size(), false);
    bucket_count_ = dropped_ = 0;
    // A histogram's buckets come before the entry that marks it as one.
    std::unordered_map<std::string_view, std::vector<Part>> buckets;
    for (std::size_t position = 0; position < snapshot.size(); ++position) {
        const perfdata::Entry entry = snapshot[position];
        if (!is_applications(entry)) {
            continue;
        }
        if (entry.name.ends_with(suffixes::bounds)) {
            const std::string_view name = entry.name.substr(0, entry.name.size() - suffixes::bounds.size());
            parts_[position] = true;
            take(snapshot, {.name = std::string{name}, .buckets = std::move(buckets[name])}, entry.integer);
        } else if (const std::size_t at = entry.name.rfind(suffixes::bucket); at != std::string_view::npos) {
            const std::string_view digits = entry.name.substr(at + suffixes::bucket.size());
            if (const auto bound = perfdata::os::parse_integer<std::int64_t>(digits)) {
                buckets[entry.name.substr(0, at)].push_back({position, *bound});
            }
        }
    }
}

void Histograms::take(const perfdata::Snapshot& snapshot, Found found, std::int64_t bound_count) {
    const auto count = snapshot.position(found.name + std::string{suffixes::count});
    const auto sum = snapshot.position(found.name + std::string{suffixes::sum});
    if (!count || !sum) {
        ++dropped_;
        return;
    }
    found.count.position = *count;
    found.sum.position = *sum;
    parts_[*count] = parts_[*sum] = true;
    for (const Part& bucket : found.buckets) {
        parts_[bucket.position] = true;
    }
    // Bounds are exported as doubles, and must differ as those.
    const auto as_exported = [](const Part& bucket) { return static_cast<double>(bucket.bound); };
    const bool rises =
        std::ranges::adjacent_find(found.buckets, std::greater_equal{}, as_exported) == found.buckets.end();
    if (!rises || std::ssize(found.buckets) != bound_count || found.buckets.empty() || found.name.empty() ||
        found.name.size() > longest_name ||
        bucket_count_ + found.buckets.size() > most_application_counters) {
        ++dropped_;
        return;
    }
    bucket_count_ += found.buckets.size();
    found_.push_back(std::move(found));
}

}  // namespace pdstat::published
