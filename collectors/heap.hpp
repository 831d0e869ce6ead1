#pragma once

#include <perfdata/heap_space.hpp>
#include <perfdata/name_space.hpp>

#include <array>
#include <atomic>
#include <cstdint>

#include "perfdata/writer/atomic_record.hpp"

namespace perfdata::detail {

struct SpaceState {
    struct Size {
        std::int64_t used;
        std::int64_t capacity;
    };

    AtomicRecord<Size> size;
    Size tick_size{};
};

/// A monitor's spaces, and the generations that they make up.
class Heap {
public:
    /// Publishes a space, and its generation if it is the first there. Throws Error if it exists.
    [[nodiscard]] SpaceState& declare(const NameSpace& names, Space space, const SpaceLimits& limits);

    void prepare_tick() noexcept;

private:
    /// One limit of a generation, which grows as its spaces are declared.
    struct Limit {
        std::atomic<bool> is_published{false};
        std::atomic<std::int64_t> bytes{0};

        void add(const NameSpace& names, std::string_view name, std::optional<std::size_t> space_bytes);
    };

    struct Generation {
        std::atomic<bool> is_published{false};
        Limit min;
        Limit max;
        std::int64_t tick_capacity = 0;
    };

    void add_to_generation(const NameSpace& names, std::size_t index, const SpaceLimits& limits);

    std::array<SpaceState, 6> spaces_;
    std::array<Generation, 2> generations_;
};

}  // namespace perfdata::detail
