#pragma once

#include <cstdint>

namespace perfdata {

/// What a value measures. The numbers are the file format's.
enum class Units : std::uint8_t {
    none = 1,
    bytes = 2,
    ticks = 3,  ///< Time, at `sun.os.hrt.frequency` a second. This library's ticks are nanoseconds.
    events = 4,
    string = 5,
    hertz = 6,
};

/// How a value may change. The numbers are the file format's.
enum class Variability : std::uint8_t {
    constant = 1,
    monotonic = 2,  ///< Never falls.
    variable = 3,
};

}  // namespace perfdata
