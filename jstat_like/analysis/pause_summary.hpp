// What many single pauses add up to.
#pragma once

#include <cstdint>
#include <map>

#include "jstat_like/sample/sample.hpp"

namespace pdstat {

/// The count, total and percentiles of any number of pauses, in bounded memory. Lengths are kept to one part
/// in a thousand.
class PauseSummary {
public:
    void add(const Pause& pause);

    [[nodiscard]] std::int64_t count() const { return count_; }
    [[nodiscard]] Figure<Seconds> total() const { return total_; }

    /// The length that this share of the pauses did not exceed. Where pauses that could not be told apart
    /// leave it open, an upper bound. Nothing without pauses.
    [[nodiscard]] MaybeFigure<Seconds> percentile(double share) const;
    [[nodiscard]] MaybeFigure<Seconds> longest() const { return percentile(1); }

private:
    /// How many pauses have each rounded length.
    using Lengths = std::map<Seconds, std::int64_t>;

    std::int64_t count_ = 0;
    Figure<Seconds> total_;
    // The pauses as short as they can have been, and as long.
    Lengths shortest_, longest_;
};

/// Counts single pauses into the buckets that our own writer uses.
class PauseHistogram {
public:
    PauseHistogram();

    /// Pauses that could not be told apart each count with their mean length, which makes it an estimate.
    void add(const Pause& pause);

    [[nodiscard]] const Histogram& histogram() const { return histogram_; }
    [[nodiscard]] Bound bound() const { return bound_; }

private:
    Histogram histogram_;
    Bound bound_ = Bound::exact;
};

}  // namespace pdstat
