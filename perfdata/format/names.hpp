// The well-known counters that our writer publishes; docs/counters.md explains them.
// Those that only HotSpot has are in hotspot_names.hpp.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace perfdata::names {

/// A name put together at compile time.
class Name {
public:
    constexpr Name(std::string_view text) { append(text); }
    constexpr Name(const char* text) { append(text); }

    /// This name, a dot and `part`.
    [[nodiscard]] constexpr Name operator/(std::string_view part) const {
        Name joined = *this;
        joined.append(".");
        joined.append(part);
        return joined;
    }
    /// This name, a dot and one decimal digit.
    [[nodiscard]] constexpr Name operator/(std::size_t digit) const {
        return *this / std::string_view{"0123456789"}.substr(digit, 1);
    }
    constexpr operator std::string_view() const noexcept { return {text_.data(), size_}; }

private:
    constexpr void append(std::string_view part) {
        for (const char letter : part) {
            text_.at(size_++) = letter;
        }
    }

    std::array<char, 56> text_{};
    std::size_t size_ = 0;
};

// The publisher.
inline constexpr std::string_view publisher_prefix = "perfdata.";
inline constexpr std::string_view generation = "perfdata.generation";  // odd during a tick
inline constexpr std::string_view period = "perfdata.period";          // ticks; 0: the host publishes
// Nanoseconds since 1970. Zero once the writer has left this copy, by closing or by moving to another.
inline constexpr std::string_view last_tick = "perfdata.last_tick";
// The same moment on os::MachineClock. Release 0.1.0 does not write it.
inline constexpr std::string_view last_tick_monotonic = "perfdata.last_tick_monotonic";

// The process.
inline constexpr std::string_view frequency = "sun.os.hrt.frequency";
inline constexpr std::string_view uptime = "sun.os.hrt.ticks";
inline constexpr std::string_view start_time = "sun.rt.createVmBeginTime";  // milliseconds since 1970
inline constexpr std::string_view command = "sun.rt.javaCommand";
inline constexpr std::string_view script = "sun.rt.script";  // the path of what an interpreter runs
inline constexpr std::string_view capabilities = "sun.rt.jvmCapabilities";
inline constexpr std::string_view vm_arguments = "java.rt.vmArgs";
inline constexpr std::string_view vm_flags = "java.rt.vmFlags";
inline constexpr std::string_view runtime_name = "java.property.java.vm.name";
inline constexpr std::string_view runtime_vendor = "java.property.java.vm.vendor";
inline constexpr std::string_view runtime_version = "java.property.java.vm.version";

/// What follows the name of a histogram in the names of its entries.
namespace histogram {
inline constexpr std::string_view count = ".count";
inline constexpr std::string_view sum = ".sum";
inline constexpr std::string_view bucket = ".le.";  // then a bound: the values that were no larger
// The number of bounds. It is published last, and is what makes the others a histogram.
inline constexpr std::string_view bounds = ".histogram_bounds";
}  // namespace histogram

// Followed by the name of a GC total: how much of it the child of a fork took over from its parent.
inline constexpr std::string_view inherited_prefix = "sun.inherited.";

// CPU time, in ticks.
inline constexpr std::string_view group_cpu_prefix = "sun.threads.cpu_time.";
inline constexpr std::string_view gc_groups_cpu = "sun.threads.total_gc_cpu_time";
inline constexpr std::string_view gc_cpu = "sun.gc.cpu_time";

/// The last names of the standard thread groups.
namespace group {
inline constexpr std::string_view parallel_workers = "gc_parallel_workers";
inline constexpr std::string_view conc_mark = "gc_conc_mark";
inline constexpr std::string_view conc_refine = "gc_conc_refine";
inline constexpr std::string_view service = "gc_service";
inline constexpr std::string_view mutator = "gc_mutator";
inline constexpr std::string_view vm = "vm";
inline constexpr std::string_view conc_dedup = "conc_dedup";
inline constexpr std::string_view jit_compiler = "jit_compiler";
// What pdstat calls the threads of a JVM for which HotSpot has no group.
inline constexpr std::string_view workers = "gc_workers";
inline constexpr std::string_view control = "gc_control";
inline constexpr std::string_view other = "gc_other";

/// Whether the group is a part of `gc_groups_cpu`.
[[nodiscard]] constexpr bool is_gc_group(std::string_view name) noexcept { return name.starts_with("gc_"); }

/// Whether the group is a part of `gc_cpu`.
[[nodiscard]] constexpr bool does_gc_work(std::string_view name) noexcept {
    return is_gc_group(name) || name == vm || name == conc_dedup;
}
}  // namespace group

// 1 while some GC threads are known to be missing from those totals. Otherwise 0 or absent.
inline constexpr std::string_view gc_cpu_is_incomplete = "sun.gc.cpu_time_is_incomplete";

// Pauses. Overlapping ones count as one.
inline constexpr std::string_view total_pause_time = "sun.gc.total_pause_time";    // the current one included
inline constexpr std::string_view pause_in_progress = "sun.gc.pause.in_progress";  // 0 or 1
inline constexpr std::string_view pause_count = "sun.gc.pause.count";              // of finished pauses
inline constexpr std::string_view pause_time = "sun.gc.pause.time";                // of finished pauses
inline constexpr std::string_view pause_longest = "sun.gc.pause.longest";
// Followed by a bound in nanoseconds: the finished pauses that were no longer. Published in rising order.
inline constexpr std::string_view pause_bucket_prefix = "sun.gc.pause.le.";
// What the total had shown of pauses that were then abandoned.
inline constexpr std::string_view pause_abandoned_time = "sun.gc.pause.abandoned_time";
// Followed by a page's number: up to 16 finished pauses as text. Pause N is on page (N - 1) / 16 % pages.
inline constexpr std::string_view pause_log_prefix = "sun.gc.pause.log.";
// Followed by the number that stands for a cause in the log.
inline constexpr std::string_view pause_cause_prefix = "sun.gc.pause.cause.";
inline constexpr std::string_view cause = "sun.gc.cause";
inline constexpr std::string_view last_cause = "sun.gc.lastCause";

// The collector as a whole.
inline constexpr std::string_view whole_collector = "sun.gc.name";
inline constexpr std::string_view heap_max = "sun.gc.heap.maxCapacity";  // zero while it is unknown
inline constexpr std::string_view heap_allocated = "sun.gc.heap.allocated";
// Followed by a space's own name, and then by `.area`, `.used` or `.capacity`.
inline constexpr std::string_view named_space_prefix = "sun.gc.space.";

// What a runtime says of its own figures. Each is 1, or absent.
inline constexpr std::string_view gc_cpu_is_lower_bound = "sun.gc.cpu_time_is_lower_bound";
inline constexpr std::string_view allocation_is_lower_bound = "sun.gc.allocation_is_lower_bound";
inline constexpr std::string_view used_is_as_of_last_collection = "sun.gc.used_is_as_of_last_collection";
inline constexpr std::string_view heap_is_missing = "sun.gc.heap_is_missing";

/// `sun.gc.collector.N.*`. jstat shows 0 as YGC, 1 as FGC and 2 as CGC; a region may lack any of them.
struct CollectorNames {
    Name name, invocations, time, last_entry_time, last_exit_time, cpu_time;
};
inline constexpr auto collectors = [] {
    const auto names_of = [](std::size_t index) {
        const Name base = Name{"sun.gc.collector"} / index;
        return CollectorNames{base / "name",          base / "invocations",  base / "time",
                              base / "lastEntryTime", base / "lastExitTime", base / "cpu_time"};
    };
    return std::array{names_of(0), names_of(1), names_of(2), names_of(3)};
}();

/// A generation or a space. Generations have no `used`.
struct AreaNames {
    explicit constexpr AreaNames(const Name& prefix)
        : base{prefix},
          name{prefix / "name"},
          used{prefix / "used"},
          capacity{prefix / "capacity"},
          min_capacity{prefix / "minCapacity"},
          max_capacity{prefix / "maxCapacity"} {}

    Name base, name, used, capacity, min_capacity, max_capacity;
};
inline constexpr AreaNames young_generation{"sun.gc.generation.0"};
inline constexpr AreaNames old_generation{"sun.gc.generation.1"};
inline constexpr AreaNames eden{young_generation.base / "space.0"};
inline constexpr AreaNames survivor0{young_generation.base / "space.1"};
inline constexpr AreaNames survivor1{young_generation.base / "space.2"};
inline constexpr AreaNames old_space{old_generation.base / "space.0"};
inline constexpr AreaNames metaspace{"sun.gc.metaspace"};
inline constexpr AreaNames class_space{"sun.gc.compressedclassspace"};

}  // namespace perfdata::names
