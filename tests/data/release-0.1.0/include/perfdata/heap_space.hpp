#pragma once

#include <perfdata/export.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

namespace perfdata {

class GcMonitor;

namespace detail {
struct SpaceState;
}

/// The spaces that jstat has columns for. A heap without generations is `old`.
enum class Space { eden, survivor0, survivor1, old, metaspace, class_space };

/// How small and how large a space may become. A generation's limits are the sums of its spaces'.
struct SpaceLimits {
    std::optional<std::size_t> min_bytes{};
    std::optional<std::size_t> max_bytes{};
};

/// The size of one space, as the runtime last reported it.
class PERFDATA_EXPORT HeapSpace {
public:
    /// Readers get the two figures of one call. Never locks or allocates.
    void update(std::size_t used_bytes, std::size_t capacity_bytes) const noexcept;

private:
    friend GcMonitor;
    explicit HeapSpace(std::shared_ptr<detail::SpaceState> state) noexcept : state_{std::move(state)} {}

    std::shared_ptr<detail::SpaceState> state_;
};

}  // namespace perfdata
