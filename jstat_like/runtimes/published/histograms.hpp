#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "jstat_like/common/entry_watch.hpp"
#include "jstat_like/runtimes/counters.hpp"

namespace pdstat::published {

/// Puts an application's histograms together from their entries.
class Histograms {
public:
    /// Sets `figures.histograms`, and returns how many were left out for being too many or incomplete.
    [[nodiscard]] std::size_t read(const Counters& counters, ApplicationFigures& figures);

    /// For each position of the latest snapshot, whether its entry is a part of a histogram.
    [[nodiscard]] const std::vector<bool>& parts() const { return parts_; }

private:
    struct Part {
        std::size_t position = 0;
        std::int64_t bound = 0;
        Rising<std::int64_t> value{};
    };
    struct Found {
        std::string name;
        Part count{}, sum{};
        std::vector<Part> buckets{};
    };

    void find(const perfdata::Snapshot& snapshot);
    void take(const perfdata::Snapshot& snapshot, Found found, std::int64_t bound_count);

    EntryWatch entries_;
    std::vector<Found> found_;
    std::vector<bool> parts_;
    std::size_t bucket_count_ = 0;
    std::size_t dropped_ = 0;
};

}  // namespace pdstat::published
