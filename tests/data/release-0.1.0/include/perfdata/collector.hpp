// The hooks of one collection algorithm. None of them allocates, or waits for another thread, so they may be
// called with the world stopped. They make no system call but to read CPU clocks.
#pragma once

#include <perfdata/export.h>
#include <perfdata/cpu_group.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

namespace perfdata {

namespace detail {
class CollectorState;
class CpuAccount;

enum class Activity : std::uint8_t { pause, concurrent_phase, assist };

/// The CPU account, if any, that a thread is charging while it is inside a scope.
struct Charge {
    CpuAccount* account = nullptr;
    clockid_t clock = 0;
    std::uint16_t seat = 0;
};

inline constexpr std::size_t collector_kinds = 4;

class Scope;
}  // namespace detail

/// The N of `sun.gc.collector.N`. jstat shows the first three as YGC, FGC and CGC.
enum class CollectorKind { young = 0, full = 1, concurrent = 2, other = 3 };

/// What raises a collector's `invocations`.
enum class Counting {
    pauses,   ///< The start of each pause, as in HotSpot.
    by_hand,  ///< Collector::count_collection(), for a runtime whose pauses and collections differ.
};

/// How a collector is accounted for.
struct CollectorOptions {
    /// The threads that work for it during its pauses; ThreadGroup::gc_parallel_workers if not given.
    std::optional<CpuGroup> pause_workers{};
    /// The threads that work for it during its concurrent phases; ThreadGroup::gc_conc_mark if not given.
    std::optional<CpuGroup> concurrent_workers{};
    Counting counting = Counting::pauses;
};

/// What readers see of one collector.
struct CollectorStatistics {
    std::int64_t invocations;
    std::chrono::nanoseconds pause_time;  ///< Of finished pauses.
    std::chrono::nanoseconds cpu_time;    ///< Of threads inside its scopes, and of its workers meanwhile.
};

/// One collection algorithm. Prefer the scopes below to the begin and end functions.
///
/// A cause is cut to 79 bytes. A process can have 126 different ones; later ones show as "Other".
class PERFDATA_EXPORT Collector {
public:
    /// For a runtime that reports events. A second begin is ignored, and so is an end without a begin.
    void begin_pause(std::string_view cause) const noexcept;
    /// Ends what begin_pause() began, from any thread.
    void end_pause() const noexcept;
    /// As begin_pause(), for a ConcurrentPhaseScope.
    void begin_concurrent_phase(std::string_view cause) const noexcept;
    /// Ends what begin_concurrent_phase() began, from any thread.
    void end_concurrent_phase() const noexcept;

    /// Raises `invocations`; see Counting.
    void count_collection() const noexcept;

    /// Adds GC work that an application thread did outside any scope, and measured on its own CPU clock.
    void add_mutator_cpu_time(std::chrono::nanoseconds used) const noexcept;

    /// The figures now.
    [[nodiscard]] CollectorStatistics statistics() const noexcept;

private:
    friend GcMonitor;
    friend detail::Scope;
    explicit Collector(std::shared_ptr<detail::CollectorState> state) noexcept : state_{std::move(state)} {}

    std::shared_ptr<detail::CollectorState> state_;
};

namespace detail {

/// Charges the calling thread's CPU time to the collector, and to `gc_mutator` unless the thread is in a GC
/// group. Scopes may nest and overlap. One must not outlive every handle to its Collector.
class PERFDATA_EXPORT Scope {
public:
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

protected:
    Scope(const Collector& collector, Activity activity, std::string_view cause) noexcept;
    ~Scope();

private:
    CollectorState* collector_;
    Activity activity_;
    Charge charge_;
};

}  // namespace detail

/// Counts its lifetime as a pause. Create it before stopping the first mutator.
class PauseScope : detail::Scope {
public:
    [[nodiscard]] PauseScope(const Collector& collector, std::string_view cause) noexcept
        : Scope{collector, detail::Activity::pause, cause} {}
};

/// Spans work that runs beside the application: it shows a cause and costs CPU time, but is no pause.
class ConcurrentPhaseScope : detail::Scope {
public:
    [[nodiscard]] ConcurrentPhaseScope(const Collector& collector, std::string_view cause) noexcept
        : Scope{collector, detail::Activity::concurrent_phase, cause} {}
};

/// Spans GC work on one application thread, such as a marking assist or a lazy sweep.
class AssistScope : detail::Scope {
public:
    [[nodiscard]] explicit AssistScope(const Collector& collector) noexcept
        : Scope{collector, detail::Activity::assist, {}} {}
};

}  // namespace perfdata
