#include "jstat_like/runtimes/hotspot/metadata_pools.hpp"

#include <algorithm>
#include <utility>

#include "jstat_like/runtimes/space_sizes.hpp"
#include "perfdata/format/table_names.hpp"
#include "perfdata/os/text.hpp"

namespace pdstat::hotspot {
namespace {

namespace names = perfdata::names;

/// The limit from the JVM's options. The counter of the maximum is only the address space reserved so far.
std::optional<Bytes> max_metaspace(const Counters& counters) {
    constexpr std::string_view option = "-XX:MaxMetaspaceSize=";
    std::string_view options = counters.text(names::vm_arguments);
    const std::size_t at = options.rfind(option);
    // Options that were cut short may go on to set it again.
    if (at == std::string_view::npos || options.size() >= longest_text_counter) {
        return std::nullopt;
    }
    options.remove_prefix(at + option.size());
    std::string_view size = perfdata::os::take_until(options, ' ');
    const std::size_t unit =
        size.empty() ? std::string_view::npos : std::string_view{"kKmMgGtT"}.find(size.back());
    const std::size_t shift = unit == std::string_view::npos ? 0 : 10 * (unit / 2 + 1);
    size.remove_suffix(shift > 0 ? 1 : 0);
    const Bytes number = perfdata::os::parse_integer<Bytes>(size).value_or(0);
    return number > 0 && number < INT64_MAX >> shift ? std::optional{number << shift} : std::nullopt;
}

}  // namespace

void MetadataPools::update(const Counters& counters, const StopClocks& clocks) {
    Marks marks{.used = counters.size(names::metaspace.used), .collections_ended = {}};
    for (const std::size_t index : {young_collector, full_collector}) {
        marks.collections_ended = std::max(marks.collections_ended,
                                           clocks.collectors.at(index).value_or(CollectorTimes{}).last_exit);
    }
    // At the first look, the classes loaded since the last collection are known only if that was just now.
    const auto before = std::exchange(marks_, marks);
    constexpr std::chrono::milliseconds just_now{250};
    if (before ? *before != marks
               : marks.collections_ended > Seconds{} && clocks.now - marks.collections_ended < just_now) {
        classes_at_collection_ = counters.amount(names::classes::loaded);
    }
}

void MetadataPools::read(const Counters& counters, const LiveSizes& live, RuntimeMemory& memory) const {
    // A class takes some 5 KiB.
    constexpr std::int64_t few_classes = 200;
    const auto classes = counters.amount(names::classes::loaded);
    const bool is_fresh =
        classes && classes_at_collection_ && *classes - *classes_at_collection_ <= few_classes;
    MemoryUse all{.used = figure_of(live.code_used), .committed = live.code_committed};
    const auto limit = max_metaspace(counters);
    bool has_metaspace = false;
    for (const names::AreaNames* area : {&names::metaspace, &names::class_space}) {
        const bool is_metaspace = area == &names::metaspace;
        // The counters are all zeros until the first collection.
        const SpaceSizes sizes = sizes_of(counters, *area).value_or(SpaceSizes{});
        MemoryUse use = is_fresh && sizes.committed > 0 ? sizes.use() : MemoryUse{};
        use.max = is_metaspace ? limit : sizes.max;
        // JDK 8 reserves more for classes than a limit on all metadata lets it use.
        use.max = limit && use.max > limit ? std::nullopt : use.max;
        use.used_after_gc = sizes.committed > 0 ? MaybeFigure<Bytes>{{sizes.used}} : std::nullopt;
        if (use.max || use.used_after_gc) {
            memory.pools.push_back(
                {is_metaspace ? "Metaspace" : "Compressed Class Space", MemoryArea::non_heap, use});
        }
        has_metaspace = has_metaspace || (is_metaspace && use.used);
        add_use(use, all);
    }
    if (has_metaspace && live.code_committed) {
        memory.non_heap = {.used = live.code_used ? all.used : std::nullopt, .committed = all.committed};
    }
}

}  // namespace pdstat::hotspot
