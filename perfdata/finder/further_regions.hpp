// A pid stands for one region, its main one. A process has further ones if it opens a second Region, or if a
// native library opens one inside a JVM. Those are always in memfds.
#pragma once

#include <sys/types.h>
#include <perfdata/snapshot.hpp>

#include <vector>

#include "perfdata/finder/location.hpp"
#include "perfdata/reader/sampler.hpp"

namespace perfdata::finder {

/// One of a process's further regions. It holds no descriptor between samples.
class FurtherRegion {
public:
    explicit FurtherRegion(Access access) noexcept : access_{std::move(access)} { access_.file = {}; }

    /// Null if the region has been closed, or cannot be read. Valid until the next call.
    [[nodiscard]] const Snapshot* sample(const reader::Limits& limits);

    [[nodiscard]] const Location& location() const noexcept { return access_.location; }

private:
    Access access_;
    reader::Sampler sampler_;
};

/// The further regions that we may read, eight at most. Blocks for as long as the process's memory map does.
[[nodiscard]] std::vector<FurtherRegion> find_further_regions(pid_t pid);

}  // namespace perfdata::finder
