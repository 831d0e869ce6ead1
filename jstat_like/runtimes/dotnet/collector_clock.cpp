#include "jstat_like/runtimes/dotnet/collector_clock.hpp"

#include <string>
#include <string_view>

#include "perfdata/os/text.hpp"
#include "perfdata/proc/process.hpp"

namespace pdstat::dotnet {
namespace {

/// The file starts `monotonic SECONDS NANOSECONDS`. A kernel without time namespaces has none.
std::chrono::nanoseconds monotonic_offset(const char* path) {
    const std::string text = perfdata::proc::read_whole(path);
    std::string_view rest = text;
    std::string_view line = perfdata::os::take_until(rest, '\n');
    const auto next_number = [&line] {
        line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
        return perfdata::os::parse_integer<std::int64_t>(perfdata::os::take_until(line, ' ')).value_or(0);
    };
    next_number();
    const std::chrono::seconds seconds{next_number()};
    return seconds + std::chrono::nanoseconds{next_number()};
}

}  // namespace

CollectorClock::CollectorClock(pid_t pid)
    : ahead_of_ours_{monotonic_offset(perfdata::proc::Path{pid, "timens_offsets"}.c_str()) -
                     monotonic_offset("/proc/self/timens_offsets")} {}

std::optional<Microseconds> CollectorClock::at(const Look& look, const GcState& state) const {
    if (!state.clocks || !look.uptime) {
        return std::nullopt;
    }
    const auto now = std::chrono::floor<Microseconds>(look.time.time_since_epoch() + ahead_of_ours_);
    const Microseconds age = now - state.clocks->collector_start;
    return age >= Microseconds{} && age <= *look.uptime ? std::optional{now} : std::nullopt;
}

}  // namespace pdstat::dotnet
