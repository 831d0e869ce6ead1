// Whether a heap fits within its container's memory limit, beside the rest of the process.
#pragma once

#include <optional>

#include "jstat_like/analysis/period.hpp"
#include "jstat_like/sample/sample.hpp"

namespace pdstat {

/// The container's memory as it was during one period. Heap sizes are as the runtime's flag takes them.
class ContainerFit {
public:
    ContainerFit(const Description& description, const Period& period);

    /// The memory that is set aside for all but the heap. For a JVM it may be more than was measured.
    [[nodiscard]] Bytes outside_heap() const { return outside_heap_; }

    /// Whether a heap of this size could take the process past its limit. False without a limit.
    [[nodiscard]] bool is_exceeded_by(Bytes heap) const;

    /// The largest heap that leaves a safety margin. Nothing without a limit.
    [[nodiscard]] std::optional<Bytes> largest_heap() const;

    /// The limit that would leave the same margin beside a heap of this size.
    [[nodiscard]] Bytes limit_needed_by(Bytes heap) const;

private:
    std::optional<Bytes> limit_;
    Bytes outside_heap_;
};

}  // namespace pdstat
