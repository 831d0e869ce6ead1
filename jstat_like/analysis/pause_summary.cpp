#include "jstat_like/analysis/pause_summary.hpp"

#include <algorithm>
#include <cmath>

namespace pdstat {

using namespace std::chrono_literals;

void PauseSummary::Lengths::add(Seconds length, std::int64_t count) {
    constexpr int binary_digits = 11;
    int exponent = 0;
    const double fraction = std::frexp(length.count(), &exponent);
    Class& alike =
        classes_[std::ldexp(std::round(std::ldexp(fraction, binary_digits)), exponent - binary_digits)];
    alike = {alike.count + count, std::max(alike.greatest, length)};
}

Seconds PauseSummary::Lengths::below(std::int64_t longer) const {
    for (const auto& [rounded, alike] : classes_) {
        longer -= alike.count;
        if (longer < 0) {
            return alike.greatest;
        }
    }
    return {};
}

void PauseSummary::add(const Pause& pause) {
    const Seconds length = pause.length.value;
    const Bound bound = pause.length.bound;
    count_ += pause.count;
    total_ = {total_.value + length, combined(total_.bound, bound)};
    // Of pauses whose sum alone is known, the longest lasted at least the mean, and the n-th longest at most
    // an n-th of the sum.
    constexpr std::int64_t ranked = 64;
    const bool may_be_shorter = bound == Bound::upper || bound == Bound::estimate;
    shortest_.add(may_be_shorter ? Seconds{} : length / pause.count, 1);
    shortest_.add({}, pause.count - 1);
    for (std::int64_t rank = 1; rank <= std::min(pause.count, ranked); ++rank) {
        longest_.add(length / rank, rank == ranked ? pause.count - ranked + 1 : 1);
    }
}

MaybeFigure<Seconds> PauseSummary::percentile(double share) const {
    if (count_ == 0) {
        return std::nullopt;
    }
    const auto rank = static_cast<std::int64_t>(std::ceil(share * static_cast<double>(count_) - 1e-9));
    const std::int64_t longer = count_ - std::max<std::int64_t>(rank, 1);
    const Seconds at_most = longest_.below(longer);
    return Figure{at_most, shortest_.below(longer) == at_most ? Bound::exact : Bound::upper};
}

PauseHistogram::PauseHistogram() {
    for (std::chrono::microseconds decade = 100us; decade < 10s; decade *= 10) {
        for (const std::chrono::microseconds bound : {decade, decade * 5 / 2, decade * 5}) {
            histogram_.buckets.push_back({.bound = Seconds{bound}.count()});
        }
    }
    histogram_.buckets.push_back({.bound = Seconds{10s}.count()});
}

void PauseHistogram::add(const Pause& pause) {
    const double mean = (pause.length.value / pause.count).count();
    for (Histogram::Bucket& bucket : histogram_.buckets) {
        bucket.count += mean <= bucket.bound ? pause.count : 0;
    }
    histogram_.count += pause.count;
    histogram_.sum += pause.length.value.count();
    // If even their sum fits into the lowest bucket, each is counted where it belongs.
    const bool is_placed = pause.count == 1 || pause.length.value.count() <= histogram_.buckets.front().bound;
    bound_ = is_placed && pause.length.bound == Bound::exact ? bound_ : Bound::estimate;
}

}  // namespace pdstat
