#include "perfdata/os/machine_clock.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "perfdata/os/file.hpp"
#include "perfdata/os/text.hpp"

namespace perfdata::os {

MachineClock::MachineClock() noexcept {
    // The first line is "monotonic SECONDS NANOSECONDS", padded with spaces.
    std::array<char, 128> buffer{};
    std::string_view text = read_start(AT_FDCWD, "/proc/self/timens_offsets", buffer).value_or("");
    std::string_view line = take_until(text, '\n');
    const auto next_number = [&] {
        line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
        return parse_integer<std::int64_t>(take_until(line, ' ')).value_or(0);
    };
    if (take_until(line, ' ') == "monotonic") {
        offset_ = std::chrono::seconds{next_number()};
        offset_ += std::chrono::nanoseconds{next_number()};
    }
}

}  // namespace perfdata::os
