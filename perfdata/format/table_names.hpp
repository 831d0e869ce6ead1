// The counters that only HotSpot has, and only jstat's tables show.
#pragma once

#include <string_view>

namespace perfdata::names {

/// When objects are promoted.
namespace policy {
inline constexpr std::string_view tenuring_threshold = "sun.gc.policy.tenuringThreshold";
inline constexpr std::string_view max_tenuring_threshold = "sun.gc.policy.maxTenuringThreshold";
inline constexpr std::string_view desired_survivor_size = "sun.gc.policy.desiredSurvivorSize";
}  // namespace policy

/// Class loading.
namespace classes {
inline constexpr std::string_view loaded = "java.cls.loadedClasses";
inline constexpr std::string_view shared_loaded = "java.cls.sharedLoadedClasses";
inline constexpr std::string_view unloaded = "java.cls.unloadedClasses";
inline constexpr std::string_view shared_unloaded = "java.cls.sharedUnloadedClasses";
inline constexpr std::string_view loaded_bytes = "sun.cls.loadedBytes";
inline constexpr std::string_view shared_loaded_bytes = "sun.cls.sharedLoadedBytes";
inline constexpr std::string_view unloaded_bytes = "sun.cls.unloadedBytes";
inline constexpr std::string_view shared_unloaded_bytes = "sun.cls.sharedUnloadedBytes";
inline constexpr std::string_view time = "sun.cls.time";
inline constexpr std::string_view initialized = "sun.cls.initializedClasses";
inline constexpr std::string_view init_time = "sun.cls.classInitTime.self";
inline constexpr std::string_view linked = "sun.cls.linkedClasses";
inline constexpr std::string_view verified = "sun.cls.verifiedClasses";
inline constexpr std::string_view verify_time = "sun.cls.classVerifyTime.self";
inline constexpr std::string_view shared_load_time = "sun.cls.sharedClassLoadTime";
inline constexpr std::string_view system_bytes = "sun.cls.sysClassBytes";
inline constexpr std::string_view system_load_time = "sun.cls.sysClassLoadTime";
inline constexpr std::string_view lookup_time = "sun.cls.lookupSysClassTime";
inline constexpr std::string_view parse_time = "sun.cls.parseClassTime.self";
inline constexpr std::string_view app_loaded = "sun.cls.appClassLoadCount";
inline constexpr std::string_view app_bytes = "sun.cls.appClassBytes";
inline constexpr std::string_view app_load_time = "sun.cls.appClassLoadTime";
inline constexpr std::string_view defined = "sun.cls.defineAppClasses";
inline constexpr std::string_view define_time = "sun.cls.defineAppClassTime.self";
inline constexpr std::string_view found = "sun.classloader.findClasses";
inline constexpr std::string_view find_nanoseconds = "sun.classloader.findClassTime";
inline constexpr std::string_view delegation_nanoseconds = "sun.classloader.parentDelegationTime";
inline constexpr std::string_view read_nanoseconds = "sun.urlClassLoader.readClassBytesTime";
}  // namespace classes

/// The JIT compilers.
namespace compiler {
inline constexpr std::string_view compiles = "sun.ci.totalCompiles";
inline constexpr std::string_view bailouts = "sun.ci.totalBailouts";
inline constexpr std::string_view invalidates = "sun.ci.totalInvalidates";
inline constexpr std::string_view time = "java.ci.totalTime";
inline constexpr std::string_view last_size = "sun.ci.lastSize";
inline constexpr std::string_view last_type = "sun.ci.lastType";
inline constexpr std::string_view last_method = "sun.ci.lastMethod";
inline constexpr std::string_view last_failed_type = "sun.ci.lastFailedType";
inline constexpr std::string_view last_failed_method = "sun.ci.lastFailedMethod";
}  // namespace compiler

}  // namespace perfdata::names
