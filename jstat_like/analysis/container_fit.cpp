#include "jstat_like/analysis/container_fit.hpp"

#include <algorithm>

#include "jstat_like/analysis/remedies.hpp"
#include "jstat_like/analysis/thresholds.hpp"

namespace pdstat {

ContainerFit::ContainerFit(const Description& description, const Period& period)
    : limit_{period.memory_limit},
      outside_heap_{std::max(period.most_outside_heap.value_or(0),
                             description.platform == Platform::jvm ? threshold::least_outside_jvm_heap : 0)} {
}

bool ContainerFit::is_exceeded_by(Bytes heap) const { return limit_ && heap > *limit_ - outside_heap_; }

std::optional<Bytes> ContainerFit::largest_heap() const {
    if (!limit_) {
        return std::nullopt;
    }
    return whole_mebibytes(static_cast<double>(*limit_) * (1 - threshold::memory_margin) -
                           static_cast<double>(outside_heap_));
}

Bytes ContainerFit::limit_needed_by(Bytes heap) const {
    return whole_mebibytes((static_cast<double>(heap) + static_cast<double>(outside_heap_)) /
                           (1 - threshold::memory_margin));
}

}  // namespace pdstat
