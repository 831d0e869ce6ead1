#include <perfdata/heap.hpp>

#include <perfdata/error.hpp>

#include "collectors/monitor_state.hpp"

namespace perfdata {

Collector Heap::collector(const Collector& declared) const {
    if (&declared.state_->monitor != monitor_.get()) {
        throw Error{Errc::invalid_argument, "a heap's collector must have been declared by the same monitor"};
    }
    return Collector{{monitor_, &state_->collectors.at(declared.state_->totals.number)}};
}

HeapSpace Heap::space(Space kind, std::string_view name) const {
    return HeapSpace{{monitor_, &monitor_->spaces.declare(state_->sizes, kind, name)}};
}

void Heap::set_max(std::size_t bytes) const noexcept { state_->sizes.max = detail::summable(bytes); }

void Heap::add_allocated(std::size_t bytes) const noexcept {
    state_->sizes.allocated.fetch_add(detail::summable(bytes), std::memory_order_relaxed);
    state_->sizes.counts_allocation.store(true, std::memory_order_relaxed);
}

void Heap::begin_pause(std::string_view cause) const noexcept {
    state_->collectors[detail::undecided].begin_undecided(cause);
}

void Heap::end_pause(const Collector& collector) const noexcept {
    if (&collector.state_->monitor == monitor_.get()) {
        state_->collectors[detail::undecided].end_undecided(collector.state_->totals);
    }
}

void Heap::abandon_pause() const noexcept { state_->abandon_held_pauses(); }

}  // namespace perfdata
