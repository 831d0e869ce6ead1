#pragma once

#include <perfdata/export.h>
#include <sys/types.h>

#include <chrono>
#include <memory>
#include <utility>

namespace perfdata {

class GcMonitor;

namespace detail {
class CpuGroups;
struct CpuGroupState;
}  // namespace detail

/// The groups that readers know, published as `sun.threads.cpu_time.<name>`. All but the last are GC work.
enum class ThreadGroup {
    gc_parallel_workers,  ///< Work while the world is stopped.
    gc_conc_mark,         ///< Work beside the application.
    gc_conc_refine,       ///< Keep remembered sets up to date.
    gc_service,           ///< Do a collector's housekeeping.
    gc_mutator,           ///< GC work on application threads, which the scopes fill in.
    vm,                   ///< Runs operations that stop the world.
    conc_dedup,           ///< Deduplicate strings.
    jit_compiler,
};

/// Threads whose CPU time is published as one total, from the first member on. Each tick reads their clocks,
/// so members call nothing while they work. No function locks or allocates.
class PERFDATA_EXPORT CpuGroup {
public:
    /// Adds the calling thread, with all the CPU time that it has used and will use until it exits.
    /// False if it is in another group already, or if this one has 4096 live members.
    bool join() const noexcept;  // NOLINT(modernize-use-nodiscard): few callers can act on it

    /// As join(), for a thread of this process that runs none of the caller's code. What it uses between the
    /// last tick and its exit is lost. Also false if there is no such thread.
    bool adopt(pid_t thread_id) const noexcept;  // NOLINT(modernize-use-nodiscard): as for join()

    /// The total now, exited members included.
    [[nodiscard]] std::chrono::nanoseconds cpu_time() const noexcept;

private:
    friend GcMonitor;
    CpuGroup(std::shared_ptr<detail::CpuGroups> groups, detail::CpuGroupState& group) noexcept
        : groups_{std::move(groups)}, group_{&group} {}

    std::shared_ptr<detail::CpuGroups> groups_;
    detail::CpuGroupState* group_;
};

}  // namespace perfdata
