// A diagnosis as text and as JSON.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "jstat_like/analysis/diagnosis.hpp"

namespace pdstat::why {

/// Breaks ASCII text between words, so that a flag stays whole. It follows `start`, and later lines are
/// indented.
[[nodiscard]] std::vector<std::string> wrapped(std::string start, std::string_view text, std::size_t width);
/// The value with its unit, and the mark of its bound.
[[nodiscard]] std::string value_text(Evidence::Unit unit, const Figure<double>& figure);
/// Each label with its value, on one line.
[[nodiscard]] std::string evidence_text(const std::vector<Evidence>& evidence);
/// The summary, with the time for which it holds.
[[nodiscard]] std::string summary_text(const Finding& finding);
/// Which process was watched, and when. It is printable().
[[nodiscard]] std::string heading_text(const Observation& observation);

[[nodiscard]] std::string text_report(const Observation& observation, const Diagnosis& diagnosis);
/// One line.
[[nodiscard]] std::string json_report(const Observation& observation, const Diagnosis& diagnosis);

}  // namespace pdstat::why
