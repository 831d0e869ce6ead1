#include "collectors/spaces.hpp"

#include <perfdata/error.hpp>

#include <utility>

#include "collectors/heap_state.hpp"
#include "perfdata/format/names.hpp"
#include "perfdata/writer/process_state.hpp"

namespace perfdata::detail {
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

const Area& area_of(Space kind) {
    if (static_cast<std::size_t>(kind) >= space_areas.size()) {
        throw Error{Errc::invalid_argument, "there is no such kind of space"};
    }
    return space_areas.at(static_cast<std::size_t>(kind));
}

std::string named_space_entry(std::string_view space, std::string_view part) {
    return std::string{names::named_space_prefix}.append(space).append(part);
}

/// True the first time that `condition` holds.
bool is_first_time(bool condition, bool& has_held) noexcept {
    return condition && !std::exchange(has_held, true);
}

}  // namespace

SpaceState& Spaces::declare(HeapSizes& heap, Space kind, std::string_view name) {
    const Area& area = area_of(kind);
    // The counters are made later, so the longest of their names is checked now.
    std::ignore = readings_.names.name_space(named_space_entry(name, ".capacity"));
    if (name.contains('.')) {
        throw Error{Errc::invalid_argument, "the name of a space cannot have a dot"};
    }
    const auto lock = lock_writer();
    SpaceState* space = heap.declare(number_of(kind, name), area.generation != no_generation);
    if (space == nullptr) {
        throw Error{Errc::duplicate_name, "the heap already has a space named \"" + std::string{name} +
                                              "\"; give a further space of that kind a name of its own"};
    }
    if (name != area.label) {
        has_own_names_ = true;
    }
    return *space;
}

SpaceState& Spaces::declare(HeapSizes& heap, Space kind, const SpaceLimits& limits) {
    const Area& area = area_of(kind);
    const NameSpace& names = readings_.names;
    SpaceState& space = declare(heap, kind, area.label);
    if (limits.min_bytes) {
        names.constant(area.names->min_capacity, Units::bytes, summable(*limits.min_bytes));
    }
    if (limits.max_bytes) {
        names.constant(area.names->max_capacity, Units::bytes, summable(*limits.max_bytes));
    }
    if (area.generation != no_generation) {
        Generation& generation = generations_.at(area.generation);
        generation.min.add(names, generation_areas.at(area.generation).names->min_capacity, limits.min_bytes);
        generation.max.add(names, generation_areas.at(area.generation).names->max_capacity, limits.max_bytes);
    }
    return space;
}

/// The caller holds the writer's lock.
std::size_t Spaces::number_of(Space kind, std::string_view name) {
    for (std::size_t number = 0; number < name_count_; ++number) {
        if (named_.at(number).name != name) {
            continue;
        }
        if (named_.at(number).kind != kind) {
            throw Error{Errc::invalid_argument,
                        "the space named \"" + std::string{name} + "\" was first declared as another kind"};
        }
        return number;
    }
    if (name_count_ == named_.size()) {
        throw Error{Errc::limit_exceeded, "there can be 64 names of spaces at most"};
    }
    named_.at(name_count_) = {std::string{name}, kind, {}};
    return name_count_++;
}

void Spaces::Limit::add(const NameSpace& names, std::string_view name,
                        std::optional<std::size_t> space_bytes) {
    if (space_bytes) {
        bytes += summable(*space_bytes);
        if (!is_published.exchange(true)) {
            names.sampled(name, Units::bytes, Variability::variable, [this] { return bytes.load(); });
        }
    }
}

void Spaces::Sum::restart() noexcept {
    used = capacity = 0;
    is_known = true;
}

void Spaces::Sum::add(const Sum& part) noexcept {
    if (part.is_declared) {
        used += part.used;
        capacity += part.capacity;
        is_declared = true;
        is_known = is_known && part.is_known;
    }
}

void Spaces::prepare_tick(const HeapState& main_heap) {
    const std::size_t name_count = name_count_;
    add_up(main_heap, name_count);
    add_up_whole_heaps(main_heap);
    publish_by_kind();
    if (has_own_names_) {
        publish_by_name(name_count);
    }
}

void Spaces::add_up(const HeapState& main_heap, std::size_t name_count) noexcept {
    for (Sum& kind : kinds_) {
        kind.restart();
    }
    for (Generation& generation : generations_) {
        generation.sum.restart();
    }
    for (std::size_t number = 0; number < name_count; ++number) {
        Sum& sum = named_[number].sum;
        sum.restart();
        for (const HeapState* heap = &main_heap; heap != nullptr; heap = heap->next) {
            if (const SpaceState* space = heap->sizes.find(number)) {
                const SpaceState::Size size = space->size.load();
                sum.add({size.used, size.capacity, true, size.is_reported != 0});
            }
        }
        const auto kind = static_cast<std::size_t>(named_[number].kind);
        kinds_[kind].add(sum);
        if (const std::size_t generation = space_areas[kind].generation; generation != no_generation) {
            generations_[generation].sum.add(sum);
        }
    }
}

void Spaces::add_up_whole_heaps(const HeapState& main_heap) {
    max_ = allocated_ = 0;
    bool has_max = true;
    bool counts_allocation = false;
    for (const HeapState* heap = &main_heap; heap != nullptr; heap = heap->next) {
        const std::int64_t max = heap->sizes.max;
        max_ += max;
        has_max = has_max && (max > 0 || !heap->is_in_use);
        allocated_ += heap->sizes.allocated;
        counts_allocation = counts_allocation || heap->sizes.counts_allocation;
    }
    max_ = has_max ? max_ : 0;
    if (is_first_time(has_max, shows_max_)) {
        readings_.publish_variable(names::heap_max, Units::bytes, max_);
    }
    if (is_first_time(counts_allocation, shows_allocated_)) {
        readings_.publish_total(names::heap_allocated, Units::bytes, allocated_);
    }
}

void Spaces::publish_by_kind() {
    const auto publish = [&](const Area& area, Sum& sum, bool has_use) {
        if (is_first_time(sum.is_declared, sum.shows_name)) {
            readings_.names.constant(area.names->name, area.label);
        }
        if (is_first_time(sum.is_declared && sum.is_known, sum.shows_size)) {
            readings_.publish_variable(area.names->capacity, Units::bytes, sum.capacity);
            if (has_use) {
                readings_.publish_variable(area.names->used, Units::bytes, sum.used);
            }
        }
    };
    for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
        publish(space_areas.at(kind), kinds_.at(kind), true);
    }
    for (std::size_t generation = 0; generation < generations_.size(); ++generation) {
        publish(generation_areas.at(generation), generations_.at(generation).sum, false);
    }
}

void Spaces::publish_by_name(std::size_t name_count) {
    for (auto& [name, kind, sum] : std::span{named_}.first(name_count)) {
        if (is_first_time(sum.is_declared, sum.shows_name)) {
            readings_.names.constant(named_space_entry(name, ".area"), area_of(kind).label);
        }
        if (is_first_time(sum.is_declared && sum.is_known, sum.shows_size)) {
            readings_.publish_variable(named_space_entry(name, ".capacity"), Units::bytes, sum.capacity);
            readings_.publish_variable(named_space_entry(name, ".used"), Units::bytes, sum.used);
        }
    }
}

}  // namespace perfdata::detail
