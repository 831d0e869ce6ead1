#include "jstat_like/counters/counter_lines.hpp"

#include <fmt/format.h>
#include <boost/sort/spreadsort/string_sort.hpp>

#include <algorithm>
#include <array>

#include "jstat_like/common/output.hpp"
#include "jstat_like/common/text.hpp"
#include "perfdata/reader/prologue_entries.hpp"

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

std::vector<Entry> sorted_counters(const perfdata::Snapshot& snapshot) {
    const auto made_up = perfdata::reader::prologue_entries(snapshot);
    std::vector<Entry> counters;
    counters.reserve(snapshot.size() + made_up.size());
    std::ranges::copy(snapshot, std::back_inserter(counters));
    std::ranges::copy_if(made_up, std::back_inserter(counters),
                         [&](const Entry& entry) { return !snapshot.position(entry.name); });
    sort_by_name(counters);
    return counters;
}

/// Names share long prefixes, which a radix sort reads once and comparisons would read each time.
void sort_by_name(std::vector<Entry>& counters) {
    boost::sort::spreadsort::string_sort(
        counters.begin(), counters.end(),
        [](const Entry& entry, std::size_t at) { return static_cast<unsigned char>(entry.name[at]); },
        [](const Entry& entry) { return entry.name.size(); },
        [](const Entry& first, const Entry& second) { return first.name < second.name; });
}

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
