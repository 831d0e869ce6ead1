#include "jstat_like/analysis/remedies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "jstat_like/analysis/thresholds.hpp"

namespace pdstat {
namespace {

constexpr Bytes mebibyte = 1 << 20;

/// An object is humongous from half a region on. G1 aims for 2048 regions of 1 to 32 MiB.
std::string remedy_for_humongous(const Sample& sample) {
    if (sample.description.platform == Platform::dotnet) {
        return "Reuse large arrays through ArrayPool, or let those of up to 1 MiB die young with "
               "DOTNET_GCLOHThreshold=0x100000.";
    }
    const Bytes usual = std::max<Bytes>(sample.memory.heap.max.value_or(0) / 2048 / mebibyte, 1);
    const std::uint64_t picked = std::bit_ceil(static_cast<std::uint64_t>(usual));
    if (picked >= 32) {
        return "Reuse or split objects of 16 MiB or more. From JDK 18 on, -XX:G1HeapRegionSize=128m makes "
               "only "
               "those of 64 MiB or more humongous.";
    }
    const auto larger = std::min<std::uint64_t>(4 * picked, 32);
    return fmt::format(
        "Set -XX:G1HeapRegionSize={}m, so that only objects of {} MiB or more are humongous. If they are "
        "larger still, reuse or split them.",
        larger, larger / 2);
}

std::string remedy_for_metaspace(const Sample& sample) {
    const auto pool = std::ranges::find(sample.memory.pools, "Metaspace", &MemoryPool::name);
    const MemoryUse use = pool != sample.memory.pools.end() ? pool->use : MemoryUse{};
    const Bytes size = std::max(
        whole_mebibytes(2.0 * static_cast<double>(value_of(use.used_after_gc).value_or(0))), 256 * mebibyte);
    const std::string maximum =
        use.max && *use.max < 2 * size ? fmt::format(" -XX:MaxMetaspaceSize={}m", 2 * size / mebibyte) : "";
    return fmt::format(
        "Set -XX:MetaspaceSize={}m{}. If it returns, -Xlog:class+load shows what keeps making classes.",
        size / mebibyte, maximum);
}

}  // namespace

Bytes whole_mebibytes(double bytes) {
    constexpr double most = 1e12;
    return static_cast<Bytes>(std::fmin(std::fmax(std::round(bytes / mebibyte), 1), most)) * mebibyte;
}

std::string size_in_words(Bytes bytes) { return fmt::format("{} MiB", bytes / mebibyte); }

std::string max_heap_setting(const Description& description, Bytes size) {
    switch (description.platform) {
        case Platform::jvm:
            return fmt::format("-Xmx{}m", size / mebibyte);
        case Platform::dotnet:
            return fmt::format("DOTNET_GCHeapHardLimit={:#x}", size);
        default:
            return fmt::format("the heap's maximum to {}", size_in_words(size));
    }
}

std::string fixed_heap_setting(const Description& description, Bytes size) {
    return (description.platform == Platform::jvm ? fmt::format("-Xms{}m ", size / mebibyte) : "") +
           max_heap_setting(description, size);
}

std::string remedy_for_leak(const Description& description) {
    std::string_view tool = "two heap profiles";
    if (description.platform != Platform::other) {
        tool = description.platform == Platform::jvm ? "`jcmd PID GC.class_histogram` twice"
                                                     : "`dotnet-gcdump report -p PID` twice";
    }
    return fmt::format(
        "Take {}, a while apart, and see which types grow; each stops the process for one full collection. "
        "A larger heap only puts off the end.",
        tool);
}

std::string remedy_for_trigger(Trigger trigger, const Sample& sample) {
    if (sample.description.platform == Platform::other) {
        return "Change the code that sets off these collections. `pdstat pauses` shows when they come.";
    }
    if (trigger == Trigger::humongous) {
        return remedy_for_humongous(sample);
    }
    if (trigger == Trigger::metaspace) {
        return remedy_for_metaspace(sample);
    }
    return sample.description.platform == Platform::dotnet
               ? "Remove the calls of GC.Collect. `dotnet-trace collect --profile gc-verbose` shows who "
                 "makes them."
               : "Set -XX:+DisableExplicitGC, unless the program relies on the calls to free direct buffers; "
                 "then remove the others.";
}

std::string remedy_for_long_pauses(const Description& description, const Scheduling& scheduling) {
    if (description.platform == Platform::dotnet) {
        return description.collector == "Workstation" && scheduling.limit >= threshold::several_cores
                   ? "Set DOTNET_gcServer=1 and DOTNET_gcConcurrent=1, to collect on all cores and in the "
                     "background."
                   : "Keep DOTNET_gcConcurrent=1, and keep fewer objects alive: a blocking collection visits "
                     "each.";
    }
    if (description.platform == Platform::jvm && traits_of(description).layout != HeapLayout::one_space) {
        return "Switch to a collector that works while the program runs: -XX:+UseZGC, on JDK 15 or later.";
    }
    return "Keep fewer objects alive, or give the process more CPU. `pdstat pauses` shows when the pauses "
           "come.";
}

std::string remedy_for_slow_arrival(const Description& description) {
    // The other collectors turn these flags on themselves.
    if (traits_of(description).layout == HeapLayout::generations) {
        return "Set -XX:+UseCountedLoopSafepoints -XX:LoopStripMiningIter=1000 (the second from JDK 10 on), "
               "so that long loops can be stopped.";
    }
    return "Set -XX:+SafepointTimeout -XX:SafepointTimeoutDelay=50, which names the threads that are late.";
}

std::string remedy_for_other_stops() {
    return "Run `jcmd PID VM.log what=safepoint` to see what asks for them. It is often a profiler or a "
           "monitor that takes thread dumps.";
}

std::string remedy_for_one_gc_thread(const Description& description) {
    if (description.platform == Platform::dotnet) {
        return "Set DOTNET_gcServer=1, which collects on every core.";
    }
    return "Set -XX:+UseParallelGC in place of -XX:+UseSerialGC, which a JVM also picks by itself when it "
           "has "
           "less than 1792 MiB.";
}

}  // namespace pdstat
