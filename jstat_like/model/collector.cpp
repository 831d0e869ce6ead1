#include "jstat_like/model/collector.hpp"

#include <algorithm>

#include "perfdata/format/hotspot_names.hpp"
#include "perfdata/format/names.hpp"

namespace pdstat {
namespace {

namespace names = perfdata::names;
using enum Collector;

/// A collector is told by the start of one string counter.
struct Signature {
    std::string_view counter;
    std::string_view start;
    CollectorTraits traits;
};

// clang-format off
constexpr auto signatures = std::to_array<Signature>({
    {names::policy_name, "GarbageFirst", {g1, "G1", "G1 Eden Space", "G1 Survivor Space", "G1 Old Gen",
        {"G1 Young Generation", "G1 Old Generation", "G1 Concurrent GC"}}},
    {names::policy_name, "Copy:MSC", {serial, "Serial", "Eden Space", "Survivor Space", "Tenured Gen",
        {"Copy", "MarkSweepCompact"}}},
    {names::policy_name, "ParScav:", {parallel, "Parallel", "PS Eden Space", "PS Survivor Space", "PS Old Gen",
        {"PS Scavenge", "PS MarkSweep"}}},
    {names::policy_name, "ParNew:CMS", {cms, "CMS", "Par Eden Space", "Par Survivor Space", "CMS Old Gen",
        {"ParNew", "ConcurrentMarkSweep"}}},
    {names::policy_name, "Copy:CMS", {cms, "CMS", "Eden Space", "Survivor Space", "CMS Old Gen",
        {"Copy", "ConcurrentMarkSweep"}}},
    {names::policy_name, "ParNew:MSC", {cms, "ParNew", "Par Eden Space", "Par Survivor Space", "Tenured Gen",
        {"ParNew", "MarkSweepCompact"}}},
    {names::collectors[0].name, "Shenandoah", {shenandoah, "Shenandoah", "", "", "Shenandoah"}},
    {names::collectors[0].name, "ZGC minor", {zgc, "ZGC", "ZGC Young Generation", "", "ZGC Old Generation",
        {"ZGC Minor Pauses", "", "ZGC Major Pauses"}}},
    // The last two have no collector counters on some versions.
    {names::old_space.name, "space", {zgc, "ZGC", "", "", "ZHeap", {"", "", "ZGC Pauses"}}},
    {names::old_space.name, "Heap", {epsilon, "Epsilon", "", "", "Epsilon Heap"}},
});
// clang-format on

constexpr CollectorTraits of_own_writer{.family = own_writer};
constexpr CollectorTraits of_unknown{.family = unknown};

}  // namespace

const CollectorTraits& identify_collector(const perfdata::Snapshot& snapshot) {
    if (snapshot.position(names::generation)) {
        return of_own_writer;
    }
    const auto* found = std::ranges::find_if(signatures, [&](const Signature& signature) {
        return snapshot.text(signature.counter).value_or("").starts_with(signature.start);
    });
    return found != signatures.end() ? found->traits : of_unknown;
}

}  // namespace pdstat
