// What is wrong with a process, and what to change.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jstat_like/analysis/heap_advice.hpp"
#include "jstat_like/analysis/observation.hpp"

namespace pdstat {

/// A measured figure, with its name for programs and for people.
struct Evidence {
    enum class Unit : std::uint8_t { share, bytes, bytes_per_second, seconds, cores, count };

    std::string_view key, label;
    Unit unit = Unit::count;
    Figure<double> figure{};
};

/// Findings are ranked by this, and then by their cost.
enum class Gravity : std::uint8_t { killed, will_die, slowed, at_risk, symptom };

/// Its text holds nothing that the process chose, so it is safe to print as it is.
struct Finding {
    std::string_view id;
    std::string summary;
    std::vector<Evidence> evidence{};
    std::string remedy{};
    Gravity gravity = Gravity::slowed;
    /// Roughly the share of its throughput that the process loses. For a long pause, its length in seconds.
    double cost = 0;
    /// When it was worst, if it does not hold for the watch as a whole.
    std::optional<std::pair<WallTime, WallTime>> during{};
};

/// Findings that could be neither made nor ruled out.
struct Unjudged {
    std::vector<std::string_view> ids;
    std::string reason;
};

struct Diagnosis {
    std::string verdict;
    /// Worst first.
    std::vector<Finding> findings{};
    std::vector<Unjudged> unjudged{};
    std::vector<Evidence> key_figures{};
    HeapAdvice advice{};
};

/// `gc_target` is the share of the process's CPU time that the advised heap should leave to GC.
[[nodiscard]] Diagnosis diagnose(const Observation& observation, double gc_target);

}  // namespace pdstat
