#pragma once

#include <algorithm>

#include "jstat_like/sample/sample.hpp"

namespace pdstat {

/// The longest of any number of pauses, in constant memory.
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

    /// Zero without pauses.
    [[nodiscard]] Figure<Seconds> length() const {
        return {at_most_, at_least_ == at_most_ ? Bound::exact : Bound::upper};
    }

private:
    Seconds at_least_{}, at_most_{};
};

}  // namespace pdstat
