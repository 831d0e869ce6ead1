#include "jstat_like/counters/dump/dump.hpp"

#include "jstat_like/common/output.hpp"
#include "jstat_like/common/sampling.hpp"
#include "jstat_like/common/target.hpp"
#include "jstat_like/counters/counter_lines.hpp"

namespace pdstat {

void dump(const DumpOptions& options) {
    perfdata::Reader reader = open_target(options.target);
    const auto pid = reader.pid();
    sample_on_schedule(reader, {}, [&](const perfdata::Snapshot& snapshot) {
        const auto counters = sorted_counters(snapshot);
        if (options.json) {
            print(JsonObject{}.add("pid", pid).add("counters", counters_object(counters)).line());
        } else {
            print((pid ? std::to_string(*pid) + ":\n" : "") + counter_lines(counters, false));
        }
    });
}

}  // namespace pdstat
