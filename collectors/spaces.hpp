#pragma once

#include <perfdata/heap_space.hpp>

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

#include "collectors/heap_sizes.hpp"
#include "collectors/readings.hpp"

namespace perfdata::detail {

class HeapState;

/// Adds up the sizes of all heaps, and publishes them: by the names of spaces, by the kinds of space that
/// jstat knows, by generation, and as a whole.
class Spaces {
public:
    explicit Spaces(Readings& readings) noexcept : readings_{readings} {}

    /// Throws Error for a bad name, or if the heap has that space already.
    [[nodiscard]] SpaceState& declare(HeapSizes& heap, Space kind, std::string_view name);

    /// Declares a space under HotSpot's name for its kind.
    [[nodiscard]] SpaceState& declare(HeapSizes& heap, Space kind, const SpaceLimits& limits);

    void prepare_tick(const HeapState& main_heap);

private:
    /// The sum of some spaces in this tick. Its counters appear once all of them have been reported.
    struct Sum {
        void restart() noexcept;
        void add(const Sum& part) noexcept;

        std::int64_t used = 0;
        std::int64_t capacity = 0;
        bool is_declared = false;
        bool is_known = true;
        bool shows_name = false;
        bool shows_size = false;
    };

    struct Named {
        std::string name;
        Space kind{};
        Sum sum;
    };

    /// One limit of a generation, which grows as its spaces are declared.
    struct Limit {
        void add(const NameSpace& names, std::string_view name, std::optional<std::size_t> space_bytes);

        std::atomic<bool> is_published{false};
        std::atomic<std::int64_t> bytes{0};
    };

    struct Generation {
        Limit min;
        Limit max;
        Sum sum;
    };

    [[nodiscard]] std::size_t number_of(Space kind, std::string_view name);
    void add_up(const HeapState& main_heap, std::size_t name_count) noexcept;
    void add_up_whole_heaps(const HeapState& main_heap);
    void publish_by_kind();
    void publish_by_name(std::size_t name_count);

    Readings& readings_;
    std::array<Named, max_space_names> named_;
    std::atomic<std::size_t> name_count_{0};
    std::atomic<bool> has_own_names_{false};
    std::array<Sum, 6> kinds_;
    std::array<Generation, 2> generations_;

    // Only ticks use what follows.
    std::int64_t max_ = 0;
    std::int64_t allocated_ = 0;
    bool shows_max_ = false;
    bool shows_allocated_ = false;
};

}  // namespace perfdata::detail
