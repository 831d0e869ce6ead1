#include "jstat_like/runtimes/hotspot/gc_traits.hpp"

#include <algorithm>

#include "perfdata/format/hotspot_names.hpp"
#include "perfdata/os/text.hpp"

namespace pdstat::hotspot {
namespace {

namespace names = perfdata::names;

/// A collector is told by the start of one string counter.
struct Signature {
    std::string_view counter;
    std::string_view start;
    GcTraits traits;
};

// clang-format off
constexpr auto signatures = std::to_array<Signature>({
    {names::policy_name, "GarbageFirst", {GcFamily::g1, "G1", "G1 Eden Space", "G1 Survivor Space", "G1 Old Gen",
        {"G1 Young Generation", "G1 Old Generation", "G1 Concurrent GC"}}},
    {names::policy_name, "Copy:MSC", {GcFamily::serial, "Serial", "Eden Space", "Survivor Space", "Tenured Gen",
        {"Copy", "MarkSweepCompact"}}},
    {names::policy_name, "ParScav:", {GcFamily::parallel, "Parallel", "PS Eden Space", "PS Survivor Space", "PS Old Gen",
        {"PS Scavenge", "PS MarkSweep"}}},
    {names::policy_name, "ParNew:CMS", {GcFamily::cms, "CMS", "Par Eden Space", "Par Survivor Space", "CMS Old Gen",
        {"ParNew", "ConcurrentMarkSweep"}}},
    {names::policy_name, "Copy:CMS", {GcFamily::cms, "CMS", "Eden Space", "Survivor Space", "CMS Old Gen",
        {"Copy", "ConcurrentMarkSweep"}}},
    {names::policy_name, "ParNew:MSC", {GcFamily::cms, "ParNew", "Par Eden Space", "Par Survivor Space", "Tenured Gen",
        {"ParNew", "MarkSweepCompact"}}},
    {names::collectors[0].name, "Shenandoah", {GcFamily::shenandoah, "Shenandoah", "", "", "Shenandoah"}},
    {names::collectors[0].name, "ZGC minor", {GcFamily::zgc, "ZGC", "ZGC Young Generation", "", "ZGC Old Generation",
        {"ZGC Minor Pauses", "", "ZGC Major Pauses"}}},
    // The last two have no collector counters on some versions.
    {names::old_space.name, "space", {GcFamily::zgc, "ZGC", "", "", "ZHeap", {"", "", "ZGC Pauses"}}},
    {names::old_space.name, "Heap", {GcFamily::epsilon, "Epsilon", "", "", "Epsilon Heap"}},
});
// clang-format on

int feature_version(std::string_view version) {
    version.remove_prefix(version.starts_with("1.") ? 2 : 0);
    return perfdata::os::parse_integer<int>(version.substr(0, version.find_first_not_of("0123456789")))
        .value_or(0);
}

}  // namespace

Jvm identify_jvm(const Counters& counters) {
    const auto* found = std::ranges::find_if(signatures, [&](const Signature& signature) {
        return counters.text(signature.counter).starts_with(signature.start);
    });
    return {.version = feature_version(counters.text(names::java_version)),
            .gc = found != signatures.end() ? found->traits : GcTraits{}};
}

bool has_fresh_heap_counters(const Counters& counters, const Jvm& jvm) {
    // The thread that samples the heap also publishes the uptime.
    return jvm.has(GcFamily::g1) || counters.amount(names::uptime);
}

}  // namespace pdstat::hotspot
