#pragma once

#include <perfdata/region.hpp>

#include <chrono>
#include <cstdint>
#include <cstdlib>

#include "perfdata/os/text.hpp"

namespace perfdata::detail {

/// The period of a region that we open inside an unmodified program: PERFDATA_PERIOD_MS, or else the default.
[[nodiscard]] inline std::chrono::milliseconds period_from_environment() noexcept {
    const char* setting = ::secure_getenv("PERFDATA_PERIOD_MS");
    const auto milliseconds = os::parse_integer<std::uint16_t>(setting != nullptr ? setting : "");
    return milliseconds ? std::chrono::milliseconds{*milliseconds} : RegionOptions{}.period;
}

}  // namespace perfdata::detail
