// The counters that only HotSpot has, other than those of jstat's tables, which are in table_names.hpp.
#pragma once

#include <array>
#include <string_view>

namespace perfdata::names {

inline constexpr std::string_view java_version = "java.property.java.version";
inline constexpr std::string_view class_path = "java.property.java.class.path";
inline constexpr std::string_view init_done_time = "sun.rt.vmInitDoneTime";  // milliseconds since 1970
inline constexpr std::string_view policy_name = "sun.gc.policy.name";
inline constexpr std::string_view most_compiler_threads = "sun.ci.threads";

// Safepoints, whether or not they are the collector's.
inline constexpr std::string_view safepoints = "sun.rt.safepoints";
inline constexpr std::string_view safepoint_time = "sun.rt.safepointTime";
inline constexpr std::string_view safepoint_sync_time = "sun.rt.safepointSyncTime";
inline constexpr std::string_view application_time = "sun.rt.applicationTime";  // between safepoints

// The threads' allocation buffers, in words, in the period between the last two collections.
inline constexpr std::string_view buffers_allocated = "sun.gc.tlab.alloc";
inline constexpr std::array<std::string_view, 4> buffers_wasted{
    "sun.gc.tlab.gcWaste", "sun.gc.tlab.refillWaste", "sun.gc.tlab.slowWaste", "sun.gc.tlab.fastWaste"};

// Java threads.
inline constexpr std::string_view live_threads = "java.threads.live";
inline constexpr std::string_view daemon_threads = "java.threads.daemon";
inline constexpr std::string_view peak_threads = "java.threads.livePeak";
inline constexpr std::string_view started_threads = "java.threads.started";

}  // namespace perfdata::names
