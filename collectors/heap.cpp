#include "collectors/heap.hpp"

#include <perfdata/error.hpp>

#include <algorithm>
#include <limits>

#include "collectors/publishing.hpp"
#include "perfdata/format/names.hpp"

namespace perfdata {
namespace {

constexpr std::size_t no_generation = 2;

struct Area {
    const names::AreaNames* names;
    std::string_view label;  // as HotSpot has it
    std::size_t generation;
};

// In the order of Space.
constexpr std::array space_areas{
    Area{&names::eden, "eden", 0},
    Area{&names::survivor0, "s0", 0},
    Area{&names::survivor1, "s1", 0},
    Area{&names::old_space, "old", 1},
    Area{&names::metaspace, "metaspace", no_generation},
    Area{&names::class_space, "compressedclassspace", no_generation},
};
constexpr std::array generation_areas{Area{&names::young_generation, "new", 0},
                                      Area{&names::old_generation, "old", 1}};

/// A size that stays positive in the sum of a generation, even if SIZE_MAX stands for "no limit".
std::int64_t as_number(std::size_t bytes) noexcept {
    return static_cast<std::int64_t>(
        std::min<std::uint64_t>(bytes, std::numeric_limits<std::int64_t>::max() / 4));
}

void publish_bytes(const NameSpace& names, std::string_view name, const std::int64_t& reading) {
    detail::publish_reading(names, name, Units::bytes, Variability::variable, reading);
}

}  // namespace

void HeapSpace::update(std::size_t used_bytes, std::size_t capacity_bytes) const noexcept {
    state_->size.update([&](auto& size) { size = {as_number(used_bytes), as_number(capacity_bytes)}; });
}

namespace detail {

SpaceState& Heap::declare(const NameSpace& names, Space space, const SpaceLimits& limits) {
    const auto index = static_cast<std::size_t>(space);
    if (index >= spaces_.size()) {
        throw Error{Errc::invalid_argument, "there is no such space"};
    }
    const Area& area = space_areas.at(index);
    SpaceState& state = spaces_.at(index);
    names.constant(area.names->name, area.label);
    publish_bytes(names, area.names->capacity, state.tick_size.capacity);
    publish_bytes(names, area.names->used, state.tick_size.used);
    if (limits.min_bytes) {
        names.constant(area.names->min_capacity, Units::bytes, as_number(*limits.min_bytes));
    }
    if (limits.max_bytes) {
        names.constant(area.names->max_capacity, Units::bytes, as_number(*limits.max_bytes));
    }
    if (area.generation != no_generation) {
        add_to_generation(names, area.generation, limits);
    }
    return state;
}

void Heap::add_to_generation(const NameSpace& names, std::size_t index, const SpaceLimits& limits) {
    const Area& area = generation_areas.at(index);
    Generation& generation = generations_.at(index);
    if (!generation.is_published.exchange(true)) {
        names.constant(area.names->name, area.label);
        publish_bytes(names, area.names->capacity, generation.tick_capacity);
    }
    generation.min.add(names, area.names->min_capacity, limits.min_bytes);
    generation.max.add(names, area.names->max_capacity, limits.max_bytes);
}

void Heap::Limit::add(const NameSpace& names, std::string_view name, std::optional<std::size_t> space_bytes) {
    if (space_bytes) {
        bytes += as_number(*space_bytes);
        if (!is_published.exchange(true)) {
            names.sampled(name, Units::bytes, Variability::variable, [this] { return bytes.load(); });
        }
    }
}

void Heap::prepare_tick() noexcept {
    for (Generation& generation : generations_) {
        generation.tick_capacity = 0;
    }
    for (std::size_t index = 0; index < spaces_.size(); ++index) {
        SpaceState& space = spaces_[index];
        space.tick_size = space.size.load();
        if (const std::size_t generation = space_areas[index].generation; generation != no_generation) {
            generations_[generation].tick_capacity += space.tick_size.capacity;
        }
    }
}

}  // namespace detail
}  // namespace perfdata
