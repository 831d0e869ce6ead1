#include "collectors/heap_sizes.hpp"

#include <perfdata/heap_space.hpp>

namespace perfdata {

void HeapSpace::update(std::size_t used_bytes, std::size_t capacity_bytes) const noexcept {
    state_->size.update(
        [&](auto& size) { size = {detail::summable(used_bytes), detail::summable(capacity_bytes), 1}; });
    state_->last_updater.store(::pthread_self(), std::memory_order_release);
}

namespace detail {

SpaceState* HeapSizes::declare(std::size_t number, bool holds_objects) {
    std::unique_ptr<SpaceState>& space = owned_.at(number);
    if (!space) {
        space = std::make_unique<SpaceState>(last_updater_, holds_objects);
        spaces_.at(number) = space.get();
    }
    return space->is_declared.exchange(true) ? nullptr : space.get();
}

const SpaceState* HeapSizes::find(std::size_t number) const noexcept {
    const SpaceState* space = spaces_[number];
    return space != nullptr && space->is_declared ? space : nullptr;
}

void HeapSizes::clear() noexcept {
    max = 0;
    for (SpaceState* space : spaces_) {
        if (space != nullptr) {
            space->is_declared = false;
            space->size.update([](auto& size) { size = {}; });
        }
    }
}

std::optional<std::int64_t> HeapSizes::updated_use() const noexcept {
    if (last_updater_ != ::pthread_self()) {
        return std::nullopt;
    }
    std::optional<std::int64_t> used;
    for (std::size_t number = 0; number < spaces_.size(); ++number) {
        if (const SpaceState* space = find(number); space != nullptr && space->holds_objects) {
            const SpaceState::Size size = space->size.load();
            if (size.is_reported == 0) {
                return std::nullopt;
            }
            used = used.value_or(0) + size.used;
        }
    }
    return used;
}

}  // namespace detail
}  // namespace perfdata
