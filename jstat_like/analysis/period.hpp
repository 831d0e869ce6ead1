// What a process did over some time, in a form that adds up.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "jstat_like/analysis/longest_pause.hpp"
#include "jstat_like/sample/figure.hpp"

namespace pdstat {

/// The mean of a figure over the time for which it was known.
class TimeMean {
public:
    TimeMean() = default;
    TimeMean(const MaybeFigure<double>& figure, Seconds time);

    TimeMean& operator+=(const TimeMean& other);
    [[nodiscard]] MaybeFigure<double> figure() const;
    /// Zero if it was never known.
    [[nodiscard]] double or_zero() const { return value_of(figure()).value_or(0); }

private:
    double sum_ = 0;
    Seconds known_for_{};
    Bound bound_ = Bound::exact;
};

/// Some pauses, summed.
struct PauseTotal {
    std::int64_t count = 0;
    Seconds time{};
    Bound bound = Bound::exact;  ///< Of `time`.
    LongestPause longest{};

    PauseTotal& operator+=(const PauseTotal& other);
};

/// The size of a heap's contents at some age of the process.
struct HeapReading {
    Figure<Bytes> bytes{};
    Seconds age{};
};

struct Period {
    WallTime begin{}, end{};
    /// The process's age at both ends.
    Seconds begin_age{}, end_age{};
    /// The time that was watched, which leaves out gaps.
    Seconds elapsed{};

    // CPU time, in cores.
    TimeMean cores{}, gc_cores{}, starved_cores{}, throttled_cores{};
    /// In the order of Observation::groups().
    std::vector<TimeMean> group_cores{};
    // Shares of the time.
    TimeMean paused{}, stopped{}, reaching_safepoints{}, allocation_stalled{}, throttled{};
    TimeMean saturation{};
    TimeMean safepoints_per_second{}, allocated_per_second{};
    /// In the order of Observation::labels().
    std::vector<PauseTotal> pauses{};

    TimeMean committed{};
    std::optional<Bytes> most_used{}, most_resident{}, most_cgroup_memory{}, memory_limit{};
    /// The memory that the process had outside its heap, at least.
    std::optional<Bytes> most_outside_heap{};
    /// The least that any collection left in the heap.
    std::optional<HeapReading> least_after_gc{};
    /// The least that survived a collection of the whole heap, and how many such there were.
    std::optional<HeapReading> least_live{};
    std::int64_t whole_collections = 0;
    /// How often the space for large objects was seen to have changed its size.
    std::int64_t large_space_changes = 0;

    /// Adds the period that follows.
    Period& operator+=(const Period& later);

    /// GC's share of the process's CPU time.
    [[nodiscard]] MaybeFigure<double> gc_share() const;
    /// The least that any collection left. It is an upper bound unless that one found the live set exactly.
    [[nodiscard]] MaybeFigure<Bytes> live() const;
};

}  // namespace pdstat
