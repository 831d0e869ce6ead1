// What `cpu`, `top` and `serve` know about a process. Whatever is unknown is empty, never zero.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pdstat {

using Seconds = std::chrono::duration<double>;

/// Text that the process chose, so it may hold any byte but NUL. It never holds arguments or options.
struct Identity {
    /// The main class with its package, or the file name of the jar or program.
    std::string name{};
    bool is_jvm = false;
    std::string runtime{}, vendor{}, version{};
    std::string collector{};
    std::string container_id{};

    bool operator==(const Identity&) const = default;
};

/// Sizes in bytes.
struct MemoryUse {
    std::int64_t used = 0;
    std::int64_t committed = 0;
    std::optional<std::int64_t> max{};
};

enum class MemoryArea : std::uint8_t { heap, non_heap };

/// A part of the heap or of the class metadata. A JVM's has the name of its management bean.
struct MemoryPool {
    std::string name;
    MemoryArea area = MemoryArea::heap;
    MemoryUse use;
};

/// The collections of one kind. A JVM's have the name of their management bean.
struct Collections {
    std::string name;
    std::int64_t count = 0;
    Seconds time{};
    std::optional<Seconds> cpu{};
};

/// The time for which the world has been stopped.
struct Pauses {
    /// Includes the pause in progress, unless `in_progress` is unknown.
    Seconds total{};
    /// Whether `total` also holds stops that are not the collector's.
    bool upper_bound = false;
    std::optional<bool> in_progress{};
};

/// The CPU time of the threads that do one job.
struct GroupCpu {
    std::string name;
    std::optional<Seconds> time{};
};

/// CPU time since the process started.
struct CpuTimes {
    std::optional<Seconds> process{};
    /// The `gc_*` groups, `vm` and `conc_dedup`.
    std::optional<Seconds> gc{};
    /// An estimate of the part of `process` that was spent in pauses.
    std::optional<Seconds> in_pauses{};
    std::vector<GroupCpu> groups{};
};

/// Shares from 0 to 1 over the time since the sample before, or for a first sample since the start.
struct Ratios {
    std::optional<double> cpu{};         ///< CPU use, of the limit.
    std::optional<double> gc_cpu{};      ///< GC CPU, of the process's.
    std::optional<double> pause{};       ///< Pauses, of the elapsed time.
    std::optional<double> saturation{};  ///< The limit that is used, or denied by pauses.
};

/// One sample. No total is less than in an earlier sample of the same process.
struct Metrics {
    Identity identity{};
    std::chrono::system_clock::time_point time{};
    std::optional<Seconds> uptime{};
    /// Whether the process's publisher has stalled, which leaves all that it publishes unknown.
    bool stalled = false;

    std::optional<MemoryUse> heap{};
    std::vector<MemoryPool> pools{};
    std::vector<Collections> collections{};
    std::optional<Pauses> pauses{};
    CpuTimes cpu{};
    /// In cores: the least of the affinity and the cgroup quotas.
    std::optional<double> cpu_limit{};
    Ratios ratios{};
};

}  // namespace pdstat
