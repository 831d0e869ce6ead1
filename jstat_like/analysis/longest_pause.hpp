#pragma once

#include <algorithm>

#include "jstat_like/sample/sample.hpp"

namespace pdstat {

/// The longest of any number of pauses, in constant memory. Its length is zero without pauses. Where pauses
/// could not be told apart it is known only as a range, so there are two figures.
class LongestPause {
public:
    void add(const Pause& pause) {
        // Of pauses that could not be told apart, the longest lasted between their mean and their sum.
        const bool is_exact = pause.length.bound == Bound::exact;
        at_least_ = std::max(at_least_, is_exact ? pause.length.value / pause.count : Seconds{});
        at_most_ = std::max(at_most_, pause.length.value);
    }

    void add(const LongestPause& other) {
        at_least_ = std::max(at_least_, other.at_least_);
        at_most_ = std::max(at_most_, other.at_most_);
    }

    [[nodiscard]] Figure<Seconds> at_least() const { return {at_least_, exact_or(Bound::lower)}; }
    [[nodiscard]] Figure<Seconds> at_most() const { return {at_most_, exact_or(Bound::upper)}; }

private:
    [[nodiscard]] Bound exact_or(Bound bound) const { return at_least_ == at_most_ ? Bound::exact : bound; }

    Seconds at_least_{}, at_most_{};
};

}  // namespace pdstat
