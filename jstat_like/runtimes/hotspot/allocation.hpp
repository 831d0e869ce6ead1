// How many bytes a JVM's application has allocated.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>

#include "jstat_like/runtimes/counters.hpp"
#include "jstat_like/runtimes/hotspot/pause_tracker.hpp"
#include "jstat_like/runtimes/hotspot/vm_fields.hpp"
#include "jstat_like/runtimes/process_memory.hpp"

namespace pdstat::hotspot {

/// Sums the threads' own counts, which hold objects of every size. It needs the JVM's fields. A thread that
/// has ended keeps the count that it had when last seen, which leaves a gap.
class ThreadAllocation {
public:
    /// Nothing if the threads have never been readable.
    [[nodiscard]] std::optional<Allocation> read(const ProcessMemory& process, const VmFields& field,
                                                 const Counters& counters);

private:
    std::unordered_map<Address, Bytes> counted_;  // by thread
    std::optional<std::int64_t> ended_threads_;
    std::optional<Tally<Bytes>> total_;
};

/// Sums the counter of what the threads took in buffers between two collections. It is a lower bound: it
/// lacks objects that are too large for a buffer, and each period that no look saw.
class BufferAllocation {
public:
    /// Takes in each look, between samples too.
    void update(const Counters& counters, const StopClocks& clocks, const NewPauses& ended, const Look& look);

    /// Nothing until a collection has been seen.
    [[nodiscard]] const std::optional<Allocation>& total() const { return total_; }

private:
    std::array<std::int64_t, 2> counted_period_{};  // its words allocated and wasted
    std::optional<Allocation> total_;
};

}  // namespace pdstat::hotspot
