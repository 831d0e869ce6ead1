// The counters that only HotSpot has, other than those of jstat's tables, which are in table_names.hpp.
#pragma once

#include <string_view>

namespace perfdata::names {

inline constexpr std::string_view java_version = "java.property.java.version";
inline constexpr std::string_view init_done_time = "sun.rt.vmInitDoneTime";  // milliseconds since 1970
inline constexpr std::string_view policy_name = "sun.gc.policy.name";

// Safepoints, whether or not they are the collector's.
inline constexpr std::string_view safepoints = "sun.rt.safepoints";
inline constexpr std::string_view safepoint_time = "sun.rt.safepointTime";
inline constexpr std::string_view safepoint_sync_time = "sun.rt.safepointSyncTime";

// Java threads.
inline constexpr std::string_view live_threads = "java.threads.live";
inline constexpr std::string_view daemon_threads = "java.threads.daemon";
inline constexpr std::string_view peak_threads = "java.threads.livePeak";
inline constexpr std::string_view started_threads = "java.threads.started";

}  // namespace perfdata::names
