#include "jstat_like/counters/counter_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "jstat_like/common/output.hpp"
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
    std::ranges::sort(counters, {}, &Entry::name);
    return counters;
}

std::string counter_lines(std::span<const Entry> counters, bool verbose) {
    std::string lines;
    for (const Entry& entry : counters) {
        lines.append(for_stdout(entry.name)).append("=");
        lines += entry.is_text() ? '"' + for_stdout(entry.text) + '"' : fmt::to_string(entry.integer);
        lines.append(verbose ? attributes(entry) : "").append("\n");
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
