// What many single pauses add up to.
#pragma once

#include <cstdint>
#include <functional>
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
    /// Some lengths, gathered into classes of nearly equal ones.
    class Lengths {
    public:
        void add(Seconds length, std::int64_t count);
        /// The greatest length of the class that has `longer` lengths above it.
        [[nodiscard]] Seconds below(std::int64_t longer) const;

    private:
        struct Class {
            std::int64_t count = 0;
            Seconds greatest{};
        };
        std::map<double, Class, std::greater<>> classes_;
    };

    std::int64_t count_ = 0;
    Figure<Seconds> total_;
    // Each pause at the least length that it can have had, and at the greatest.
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
