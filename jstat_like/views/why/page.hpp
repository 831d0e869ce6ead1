// A diagnosis as one HTML page that needs no other file.
#pragma once

#include <string>
#include <vector>

#include "jstat_like/analysis/diagnosis.hpp"

namespace pdstat::why {

/// The part of a page that is about one process.
[[nodiscard]] std::string section_of(const Observation& observation, const Diagnosis& diagnosis);

[[nodiscard]] std::string page_of(const std::vector<std::string>& sections);

}  // namespace pdstat::why
