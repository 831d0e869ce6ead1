#include "jstat_like/analysis/collector_traits.hpp"

#include <algorithm>
#include <array>

namespace pdstat {
namespace {

struct KnownCollector {
    Platform platform;
    std::string_view name;
    CollectorTraits traits;
};

// A JVM with generations leaves one survivor space out of the maximum that it reports.
// clang-format off
constexpr auto known_collectors = std::to_array<KnownCollector>({
    {Platform::jvm, "Serial", {.layout = HeapLayout::generations, .asked_per_usable = 30.0 / 29,
                               .pauses_on_one_thread = true, .young_pauses = "Copy", .tells_causes = true}},
    {Platform::jvm, "Parallel", {.layout = HeapLayout::generations, .asked_per_usable = 9.0 / 8,
                                 .young_pauses = "PS Scavenge", .tells_causes = true}},
    {Platform::jvm, "CMS", {.asked_per_usable = 30.0 / 29, .tells_causes = true}},
    {Platform::jvm, "ParNew", {.asked_per_usable = 30.0 / 29, .tells_causes = true}},
    {Platform::jvm, "G1", {.layout = HeapLayout::regions, .young_pauses = "G1 Young Generation",
                           .tells_causes = true}},
    {Platform::jvm, "ZGC", {.layout = HeapLayout::one_space}},
    {Platform::jvm, "Shenandoah", {.layout = HeapLayout::one_space}},
    {Platform::dotnet, "Workstation", {.pauses_on_one_thread = true, .borrows_threads = true}},
});
// clang-format on

std::optional<std::int64_t> count_of_collections(const Sample& sample, std::string_view name) {
    const auto found = std::ranges::find(sample.collections, name, &Collections::name);
    return found != sample.collections.end() ? std::optional{found->count} : std::nullopt;
}

}  // namespace

CollectorTraits traits_of(const Description& description) {
    const auto* found = std::ranges::find_if(known_collectors, [&](const KnownCollector& known) {
        return known.platform == description.platform && known.name == description.collector;
    });
    return found != known_collectors.end() ? found->traits : CollectorTraits{};
}

Trigger trigger_of(std::string_view cause) {
    if (cause == "System.gc()") {
        return Trigger::explicit_call;
    }
    if (cause == "G1 Humongous Allocation") {
        return Trigger::humongous;
    }
    if (cause.starts_with("Metadata GC")) {
        return Trigger::metaspace;
    }
    return cause.empty() ? Trigger::unknown : Trigger::other;
}

bool is_dotnet_full_collection(std::string_view collector) { return collector == "gen2"; }

MaybeFigure<Bytes> new_live_reading(const Sample& before, const Sample& now) {
    if (now.memory.live_readings != before.memory.live_readings) {
        return now.memory.live;
    }
    // These collectors give no live set, but each of their cycles covers the whole heap, except ZGC's minor
    // ones.
    constexpr std::string_view major = "ZGC Major Pauses";
    const auto majors = count_of_collections(now, major);
    const bool has_cycled = traits_of(now.description).layout == HeapLayout::one_space &&
                            (majors ? majors != count_of_collections(before, major)
                                    : now.memory.heap.used_after_gc != before.memory.heap.used_after_gc);
    return has_cycled ? figure_of(value_of(now.memory.heap.used_after_gc), Bound::upper) : std::nullopt;
}

std::optional<Bytes> large_space_size(const Sample& sample) {
    const auto found = std::ranges::find(sample.memory.pools, "loh", &MemoryPool::name);
    return found != sample.memory.pools.end() ? value_of(found->use.used_after_gc) : std::nullopt;
}

}  // namespace pdstat
