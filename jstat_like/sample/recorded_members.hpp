// What a recording calls each member and each enumerator, for writing and reading alike. Old recordings hold
// these names, so none may change. A type's list has all of its members, in order, or does not compile.
#pragma once

#include <array>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "jstat_like/sample/codec.hpp"

namespace pdstat::recorded {

template <typename Owner, typename Value>
struct Member {
    std::string_view name;
    Value Owner::* pointer;
};

template <typename Owner, typename Value>
constexpr Member<Owner, Value> as(std::string_view name, Value Owner::* pointer) {
    return {name, pointer};
}

template <typename Owner, typename Value>
struct LeftOut {};

template <typename Owner, typename Value>
constexpr LeftOut<Owner, Value> never(Value Owner::* /*pointer*/) {
    return {};
}

template <typename Owner, typename... Values>
concept ConsistsOf =
    requires(Values... values) { Owner{values...}; } && !requires(Values... values) { Owner{values..., {}}; };

template <typename Owner, template <typename, typename> typename... Entry, typename... Values>
constexpr auto all_of(Entry<Owner, Values>... entries) {
    static_assert(ConsistsOf<Owner, Values...>, "list each member here, in order, with as() or never()");
    return std::tuple{entries...};
}

template <typename Owner>
inline constexpr std::nullptr_t members{};

template <typename Value>
concept Listed = !std::is_null_pointer_v<decltype(members<Value>)>;

template <typename Value>
inline constexpr auto members<Tally<Value>> =
    all_of(as("value", &Tally<Value>::value), as("gaps", &Tally<Value>::gaps));

template <>
inline constexpr auto members<ProcessKey> =
    all_of(never(&ProcessKey::host), as("pid", &ProcessKey::pid), as("start_time", &ProcessKey::start_time),
           as("program", &ProcessKey::program));

template <>
inline constexpr auto members<Description> =
    all_of(as("name", &Description::name), as("short_name", &Description::short_name),
           as("service_name", &Description::service_name), as("user", &Description::user),
           as("platform", &Description::platform), as("runtime", &Description::runtime),
           as("product", &Description::product), as("vendor", &Description::vendor),
           as("version", &Description::version), as("collector", &Description::collector),
           as("container_id", &Description::container_id), as("pod_uid", &Description::pod_uid));

template <>
inline constexpr auto members<GroupCpu> = all_of(as("name", &GroupCpu::name), as("time", &GroupCpu::time));

template <>
inline constexpr auto members<CpuTimes> =
    all_of(as("process", &CpuTimes::process), as("gc", &CpuTimes::gc),
           as("pause_workers", &CpuTimes::pause_workers), as("groups", &CpuTimes::groups));

template <>
inline constexpr auto members<Scheduling> =
    all_of(as("cpus", &Scheduling::cpus), as("limit", &Scheduling::limit), as("waited", &Scheduling::waited),
           as("cpus_busy", &Scheduling::cpus_busy), as("throttled", &Scheduling::throttled),
           as("quota_exhausted", &Scheduling::quota_exhausted));

template <>
inline constexpr auto members<Stops> =
    all_of(as("paused", &Stops::paused), as("pause_in_progress", &Stops::pause_in_progress),
           as("stopped", &Stops::stopped), as("allocation_stalled", &Stops::allocation_stalled),
           as("has_hidden_delays", &Stops::has_hidden_delays), as("safepoints", &Stops::safepoints),
           as("reaching_safepoints", &Stops::reaching_safepoints));

template <>
inline constexpr auto members<MemoryUse> =
    all_of(as("used", &MemoryUse::used), as("committed", &MemoryUse::committed), as("max", &MemoryUse::max),
           as("used_after_gc", &MemoryUse::used_after_gc));

template <>
inline constexpr auto members<MemoryPool> =
    all_of(as("name", &MemoryPool::name), as("area", &MemoryPool::area), as("use", &MemoryPool::use));

template <>
inline constexpr auto members<Allocation> =
    all_of(as("bytes", &Allocation::bytes), as("as_of", &Allocation::as_of));

template <>
inline constexpr auto members<RuntimeMemory> =
    all_of(as("heap", &RuntimeMemory::heap), as("non_heap", &RuntimeMemory::non_heap),
           as("pools", &RuntimeMemory::pools),
           as("committed_is_as_of_last_gc", &RuntimeMemory::committed_is_as_of_last_gc),
           as("live", &RuntimeMemory::live), as("live_readings", &RuntimeMemory::live_readings),
           as("allocated", &RuntimeMemory::allocated), as("promoted", &RuntimeMemory::promoted));

template <>
inline constexpr auto members<Resources> =
    all_of(as("resident", &Resources::resident), as("memory_limit", &Resources::memory_limit),
           as("cgroup_memory", &Resources::cgroup_memory), as("oom_kills", &Resources::oom_kills),
           as("threads", &Resources::threads), as("open_descriptors", &Resources::open_descriptors),
           as("max_descriptors", &Resources::max_descriptors));

template <>
inline constexpr auto members<Collections> =
    all_of(as("name", &Collections::name), as("count", &Collections::count), as("time", &Collections::time),
           as("cpu", &Collections::cpu), as("in_runtime_api", &Collections::in_runtime_api));

template <>
inline constexpr auto members<Pause> =
    all_of(as("kind", &Pause::kind), as("collector", &Pause::collector), as("cause", &Pause::cause),
           as("end", &Pause::end), as("length", &Pause::length), as("count", &Pause::count),
           as("heap_after", &Pause::heap_after));

template <>
inline constexpr auto members<JavaActivity> = all_of(
    as("classes_loaded", &JavaActivity::classes_loaded),
    as("classes_unloaded", &JavaActivity::classes_unloaded), as("threads", &JavaActivity::threads),
    as("daemon_threads", &JavaActivity::daemon_threads), as("peak_threads", &JavaActivity::peak_threads),
    as("started_threads", &JavaActivity::started_threads), as("compilation", &JavaActivity::compilation));

template <>
inline constexpr auto members<Histogram::Bucket> =
    all_of(as("bound", &Histogram::Bucket::bound), as("count", &Histogram::Bucket::count));

template <>
inline constexpr auto members<Histogram> =
    all_of(as("name", &Histogram::name), as("units", &Histogram::units), as("buckets", &Histogram::buckets),
           as("count", &Histogram::count), as("sum", &Histogram::sum));

template <>
inline constexpr auto members<Sample> =
    all_of(as("key", &Sample::key), as("description", &Sample::description), as("time", &Sample::time),
           as("uptime", &Sample::uptime), as("started", &Sample::started), as("stalled", &Sample::stalled),
           as("cpu", &Sample::cpu), as("scheduling", &Sample::scheduling), as("stops", &Sample::stops),
           as("memory", &Sample::memory), as("resources", &Sample::resources),
           as("collections", &Sample::collections), as("java", &Sample::java), as("pauses", &Sample::pauses),
           as("gc_shows_as_safepoints", &Sample::gc_shows_as_safepoints),
           as("pause_lengths", &Sample::pause_lengths), as("longest_pause", &Sample::longest_pause),
           never(&Sample::follows_gap), never(&Sample::application), never(&Sample::launch),
           never(&Sample::raw_counters));

template <>
inline constexpr auto members<Skipped> =
    all_of(never(&Skipped::host), as("pid", &Skipped::pid), as("reason", &Skipped::reason),
           as("message", &Skipped::message), as("has_region", &Skipped::has_region));

template <>
inline constexpr auto members<Ended> =
    all_of(as("key", &Ended::key), as("oom_killed", &Ended::oom_killed), as("pauses", &Ended::pauses));

template <>
inline constexpr auto members<MomentHead> =
    all_of(as("time", &MomentHead::time), as("since_boot", &MomentHead::since_boot),
           as("samples", &MomentHead::samples), as("skipped", &MomentHead::skipped),
           as("ended", &MomentHead::ended));

template <>
inline constexpr auto members<RecordingHeader> =
    all_of(as("version", &RecordingHeader::version), as("host", &RecordingHeader::host),
           as("boot_id", &RecordingHeader::boot_id), as("started", &RecordingHeader::started),
           as("interval", &RecordingHeader::interval));

static_assert(ConsistsOf<Frame, WallTime, std::vector<Sample>, std::vector<Skipped>, std::vector<Ended>>,
              "a new member of Frame needs a place in MomentHead");

/// The first stands for any that is not listed.
template <typename Enum>
inline constexpr std::nullptr_t words{};

template <typename Enum>
using Word = std::pair<Enum, std::string_view>;

template <>
inline constexpr auto words<Platform> = std::to_array<Word<Platform>>(
    {{Platform::other, "other"}, {Platform::jvm, "jvm"}, {Platform::dotnet, "dotnet"}});

template <>
inline constexpr auto words<MemoryArea> =
    std::to_array<Word<MemoryArea>>({{MemoryArea::heap, "heap"}, {MemoryArea::non_heap, "non_heap"}});

template <>
inline constexpr auto words<PauseKind> =
    std::to_array<Word<PauseKind>>({{PauseKind::gc, "gc"}, {PauseKind::safepoint, "safepoint"}});

template <>
inline constexpr auto words<SkipReason> =
    std::to_array<Word<SkipReason>>({{SkipReason::unreadable, "unreadable"},
                                     {SkipReason::permission, "permission"},
                                     {SkipReason::damaged, "damaged"},
                                     {SkipReason::too_large, "too_large"},
                                     {SkipReason::vanished, "vanished"},
                                     {SkipReason::unsupported, "unsupported"},
                                     {SkipReason::hanging, "hanging"}});

template <>
inline constexpr auto words<perfdata::Units> =
    std::to_array<Word<perfdata::Units>>({{perfdata::Units::none, "none"},
                                          {perfdata::Units::bytes, "bytes"},
                                          {perfdata::Units::ticks, "ticks"},
                                          {perfdata::Units::events, "events"},
                                          {perfdata::Units::string, "string"},
                                          {perfdata::Units::hertz, "hertz"}});

}  // namespace pdstat::recorded
