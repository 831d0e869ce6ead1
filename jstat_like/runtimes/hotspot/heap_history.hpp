// What a JVM's collections have left in its heap, and have moved.
#pragma once

#include <cstdint>
#include <optional>

#include "jstat_like/runtimes/counters.hpp"
#include "jstat_like/runtimes/hotspot/pause_tracker.hpp"

namespace pdstat::hotspot {

/// Works out the heap after collections, the live set and the promoted bytes from successive readings of the
/// counters. It needs no right to trace the JVM.
class HeapHistory {
public:
    /// Takes note of pauses that have ended, for the next update.
    void note(const NewPauses& ended);

    /// Takes in a look, between samples too. Gives the bytes in use after the pause that ended last, if that
    /// is new and the counters show them.
    MaybeFigure<Bytes> update(const Counters& counters, const Jvm& jvm, const StopClocks& clocks);

    /// Sets the heap's `used_after_gc`, and `live`, `live_readings` and `promoted`. The pools must be set.
    void report(RuntimeMemory& memory) const;

private:
    void update_concurrent(const Counters& counters, const Jvm& jvm, const StopClocks& clocks);
    void begin(const Counters& counters, const Jvm& jvm, const StopClocks& clocks);
    void take_collection(const Jvm& jvm, const StopClocks& clocks, CollectorIndex index,
                         Figure<Bytes> in_use);
    void take_live(Figure<Bytes> live);

    bool has_begun_ = false;
    bool has_collected_ = false;
    NewPauses noted_;  // only the counts, and whose pause was last
    MaybeFigure<Bytes> after_gc_, live_, promoted_;
    std::int64_t live_readings_ = 0;
    std::optional<Bytes> old_used_;            // at the latest look outside a pause
    std::optional<Bytes> least_since_remark_;  // G1's least use since its latest remark pause
    std::int64_t remarks_ = 0;
    std::int64_t cycle_steps_ = 0;  // a concurrent collector's progress when `after_gc_` was taken
};

}  // namespace pdstat::hotspot
