// The figures that an application publishes for itself.
#pragma once

#include <perfdata/attributes.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace pdstat {

/// How many values were no greater than each of some bounds. Times are in seconds.
struct Histogram {
    struct Bucket {
        double bound = 0;
        std::int64_t count = 0;  ///< It holds all the buckets below it.
    };

    std::string name{};
    perfdata::Units units = perfdata::Units::ticks;
    std::vector<Bucket> buckets{};  ///< By rising bound.
    std::int64_t count = 0;
    double sum = 0;
};

struct CounterKind {
    std::string name;
    perfdata::Units units = perfdata::Units::none;
    bool is_total = false;  ///< It never falls.
};

struct ApplicationFigures {
    /// Oldest first. Successive samples share the list for as long as it stays the same.
    std::shared_ptr<const std::vector<CounterKind>> kinds{};
    /// One for each kind.
    std::vector<std::int64_t> values{};
    /// Zero if the region does not say.
    std::int64_t ticks_per_second = 0;
    std::vector<Histogram> histograms{};
    /// How many counters were left out for being too many, or for a name that is empty or too long.
    std::size_t dropped = 0;
};

}  // namespace pdstat
