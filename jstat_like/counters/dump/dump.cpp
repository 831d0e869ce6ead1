#include "jstat_like/counters/dump/dump.hpp"

#include "jstat_like/common/output.hpp"
#include "jstat_like/counters/counter_lines.hpp"
#include "jstat_like/sources/region_stream.hpp"
#include "jstat_like/sources/target_word.hpp"

namespace pdstat {

void dump(const DumpOptions& options) {
    RegionStream region{resolve_target(options.target)};
    const auto pid = region.pid();
    region.play({}, [&](const perfdata::Snapshot& snapshot) {
        const auto counters = sorted_counters(snapshot);
        if (options.json) {
            print(JsonObject{}.add("pid", pid).add("counters", counters_object(counters)).line());
        } else {
            print((pid ? std::to_string(*pid) + ":\n" : "") + counter_lines(counters, false));
        }
    });
}

}  // namespace pdstat
