#include "jstat_like/counters/dump/dump.hpp"

#include <deque>
#include <unordered_set>

#include "jstat_like/common/output.hpp"
#include "jstat_like/counters/counter_lines.hpp"
#include "jstat_like/counters/sorted_counters.hpp"
#include "jstat_like/runtimes/application_counters.hpp"
#include "jstat_like/sources/region_stream.hpp"
#include "jstat_like/sources/target_word.hpp"

namespace pdstat {
namespace {

/// The counters of further regions. Those that are the runtime's, or whose names are taken, get the prefix
/// `region2.`, `region3.` and so on. `names` keeps those names.
std::vector<perfdata::Entry> further_counters(const perfdata::Snapshot& main,
                                              std::span<const perfdata::Snapshot> regions,
                                              std::deque<std::string>& names) {
    std::vector<perfdata::Entry> counters;
    std::unordered_set<std::string_view> taken;
    for (std::size_t index = 0; index < regions.size(); ++index) {
        for (perfdata::Entry entry : regions[index]) {
            if (is_runtimes_name(entry.name) || main.position(entry.name) ||
                !taken.insert(entry.name).second) {
                entry.name =
                    names.emplace_back("region" + std::to_string(index + 2) + '.' + std::string{entry.name});
            }
            counters.push_back(entry);
        }
    }
    return counters;
}

}  // namespace

void dump(const DumpOptions& options) {
    RegionStream region{resolve_target(options.target)};
    const auto pid = region.pid();
    region.play({}, [&](const perfdata::Snapshot& snapshot) {
        const std::vector<perfdata::Snapshot> further = region.further_regions();
        std::deque<std::string> further_names;
        const SortedCounters counters{snapshot, further_counters(snapshot, further, further_names)};
        if (options.json) {
            print(JsonObject{}.add("pid", pid).add("counters", counters_object(counters.all())).line());
        } else {
            // In pieces, so that a large region's text stays in the cache.
            constexpr std::size_t piece = 1024;
            print(pid ? std::to_string(*pid) + ":\n" : "");
            for (std::size_t first = 0; first < counters.size(); first += piece) {
                print(counter_lines(counters.slice(first, piece), false));
            }
        }
    });
}

}  // namespace pdstat
