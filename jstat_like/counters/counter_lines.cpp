#include "jstat_like/counters/counter_lines.hpp"

#include <fmt/format.h>

#include <array>

#include "jstat_like/common/output.hpp"
#include "jstat_like/common/text.hpp"

namespace pdstat {
namespace {

using perfdata::Entry;

std::string attributes(const Entry& entry) {
    constexpr std::array units{"None", "Bytes", "Ticks", "Events", "String", "Hertz"};
    constexpr std::array variabilities{"Constant", "Monotonic", "Variable"};
    return fmt::format(" {} {} {}", units.at(static_cast<std::size_t>(entry.units) - 1),
                       variabilities.at(static_cast<std::size_t>(entry.variability) - 1),
                       entry.supported ? "Supported" : "Unsupported");
}

}  // namespace

std::string counter_lines(std::span<const Entry> counters, bool verbose) {
    constexpr std::size_t usual_line = 48;
    std::string lines;
    lines.reserve(counters.size() * usual_line);
    for (const Entry& entry : counters) {
        if (is_plain_ascii(entry.name)) {
            lines += entry.name;
        } else {
            lines += for_stdout(entry.name);
        }
        lines += '=';
        if (entry.is_text()) {
            lines.append("\"").append(for_stdout(entry.text)).append("\"");
        } else {
            const fmt::format_int digits{entry.integer};
            lines.append(digits.data(), digits.size());
        }
        if (verbose) {
            lines += attributes(entry);
        }
        lines += '\n';
    }
    return lines;
}

JsonObject counters_object(std::span<const Entry> counters) {
    JsonObject object;
    for (const Entry& entry : counters) {
        entry.is_text() ? object.add(entry.name, entry.text) : object.add(entry.name, entry.integer);
    }
    return object;
}

}  // namespace pdstat
