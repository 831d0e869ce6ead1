// A recording holds times as whole nanoseconds. A live source rounds its times likewise, so that a replay
// computes from the very same numbers, and no digit of its output can differ.
#pragma once

#include <cstdint>

#include "jstat_like/sample/frame.hpp"

namespace pdstat {

/// The nearest whole number, or the nearest that fits.
[[nodiscard]] std::int64_t whole_nanoseconds(Seconds time) noexcept;

/// Rounds every time that a recording would hold.
void round_times(Sample& sample);
void round_times(Ended& ended);

}  // namespace pdstat
