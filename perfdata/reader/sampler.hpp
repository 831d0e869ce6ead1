// Copies a region out of a descriptor while its writer goes on.
#pragma once

#include <sys/types.h>
#include <perfdata/snapshot.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "perfdata/format/layout.hpp"
#include "perfdata/reader/indexer.hpp"
#include "perfdata/reader/tick_age.hpp"

namespace perfdata::reader {

/// Where a region's bytes are: a whole file, or a part of `/proc/PID/mem`.
struct RegionRange {
    int fd = -1;
    std::uint64_t offset = 0;
    std::size_t capacity = 0;
    bool live = false;  ///< A writer should be updating it, so its age means something.
    pid_t writer = 0;   ///< Zero if unknown.
};

/// What one sample may cost.
struct Limits {
    std::size_t bytes = format::max_region_bytes;  ///< A region with more in use is refused.
    std::chrono::milliseconds patience{2000};      ///< How long to wait for a writer to finish a change.
    std::chrono::milliseconds start_up{5000};      ///< How long to wait for a region to be marked as ready.
};

/// Throws Error if a region of that size is too large to read.
void check_capacity(std::uint64_t capacity);

/// Whether the copy was taken during a publisher's tick.
[[nodiscard]] bool is_mid_tick(const Snapshot& snapshot) noexcept;

/// Refreshes one Snapshot, parsing only the entries that are new.
///
/// This library's writer updates all values in one step, a tick. Its generation counter is odd during a tick,
/// so a copy is consistent if the generation was the same even number before and after it.
class Sampler {
public:
    /// Throws Error, whose message does not name the file or process, and leaves the snapshot without
    /// entries.
    const Snapshot& sample(const RegionRange& range, const Limits& limits);

    /// The latest sample.
    [[nodiscard]] const Snapshot& snapshot() const noexcept { return snapshot_; }

    /// Call before sampling another region.
    void forget() noexcept;

private:
    void judge_age(const RegionRange& range, const Limits& limits, TickAge::Clock::time_point began);
    void copy_consistently(const RegionRange& range, const Limits& limits);
    void copy(const RegionRange& range, const Limits& limits);
    void read_start(const RegionRange& range, std::size_t bytes);
    bool locate_generation() noexcept;
    [[nodiscard]] std::int64_t read_generation(const RegionRange& range) const;
    [[nodiscard]] bool writer_is_stuck(const RegionRange& range, std::int64_t generation) const;

    Snapshot snapshot_;
    Indexer indexer_;
    TickAge tick_age_;
    std::size_t generation_at_ = 0;            // zero if the region has none
    std::optional<std::int64_t> given_up_at_;  // the generation of the tick that never ended
};

}  // namespace perfdata::reader
