#pragma once

#include <perfdata/export.h>
#include <perfdata/collector.hpp>
#include <perfdata/heap_space.hpp>

#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>

namespace perfdata {

namespace detail {
class HeapState;
struct MonitorState;
}  // namespace detail

/// One heap of a process. Readers see the sizes, allocation and collections of all heaps added up, but only
/// the main heap's pauses count as time for which the process was stopped.
///
/// The functions that make handles lock, allocate and may throw Error. The others are as safe as any hook.
class PERFDATA_EXPORT Heap {
public:
    /// A handle to a declared collector, whose hooks act on this heap.
    [[nodiscard]] Collector collector(const Collector& declared) const;

    /// Declares a space with a name of its own, which has no dot. `kind` says in which of jstat's columns it
    /// is counted. The spaces of one name add up over all heaps; there can be 64 names.
    [[nodiscard]] HeapSpace space(Space kind, std::string_view name) const;

    /// Sets how large all of its spaces together may become.
    void set_max(std::size_t bytes) const noexcept;

    /// Adds to the total that the application has allocated.
    void add_allocated(std::size_t bytes) const noexcept;

    /// Begins a pause whose collector will be known only at its end. A second begin is ignored.
    void begin_pause(std::string_view cause) const noexcept;

    /// Ends what begin_pause() began, from any thread, as a pause of `collector`.
    void end_pause(const Collector& collector) const noexcept;

    /// Gives up the pauses that its own or its collectors' begin_pause() left open, when their ends are lost.
    /// They count as no finished pause. The totals that never fall keep what they have already shown.
    void abandon_pause() const noexcept;

private:
    friend GcMonitor;
    Heap(std::shared_ptr<detail::MonitorState> monitor, detail::HeapState& state) noexcept
        : monitor_{std::move(monitor)}, state_{&state} {}

    std::shared_ptr<detail::MonitorState> monitor_;  // for a thread's heap, its last owner also ends the heap
    detail::HeapState* state_;
};

}  // namespace perfdata
