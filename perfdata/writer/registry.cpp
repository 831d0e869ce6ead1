#include "perfdata/writer/registry.hpp"

#include <fmt/format.h>
#include <perfdata/error.hpp>

#include <utility>

#include "perfdata/writer/lanes.hpp"
#include "perfdata/writer/process_state.hpp"

namespace perfdata::detail {
namespace {

std::size_t text_bytes_of(const ValueOrigin& origin) noexcept {
    if (const auto* text = std::get_if<std::string>(&origin)) {
        return text->size() + 1;
    }
    if (const auto* cell = std::get_if<std::unique_ptr<TextCell>>(&origin)) {
        return (*cell)->max_bytes() + 1;
    }
    return 0;
}

}  // namespace

Registry::Registry(std::size_t capacity_bytes) : capacity_bytes_{capacity_bytes} { lanes::prepare(); }

Definition& Registry::add(std::string name, Units units, Variability variability, ValueOrigin origin) {
    const format::EntryHeader header = format::make_header(name.size(), text_bytes_of(origin), units,
                                                           variability, !name.starts_with("sun."));
    const auto entry_bytes = static_cast<std::size_t>(header.entry_bytes);

    const auto lock = lock_writer();
    if (names_.contains(name)) {
        throw Error{Errc::duplicate_name, fmt::format("the region already has a value named \"{}\"", name)};
    }
    if (std::holds_alternative<CounterCells>(origin)) {
        origin = allocate_counter();
    }
    const bool fits = used_bytes_ + entry_bytes <= capacity_bytes_;
    definitions_.push_back({std::move(name), header, fits ? used_bytes_ : 0, std::move(origin)});
    used_bytes_ += fits ? entry_bytes : 0;
    omitted_ += fits ? 0 : 1;
    ++revision_;
    names_.insert(definitions_.back().name);
    return definitions_.back();
}

CounterCells Registry::allocate_counter() {
    const std::size_t position = counters_ % lanes::counters_per_block;
    if (position == 0) {
        counter_blocks_.emplace_back(lanes::cells_per_block);
    }
    ++counters_;
    return {&counter_blocks_.back().span()[position]};
}

void Registry::add_preparation(std::function<void()> prepare) {
    const auto lock = lock_writer();
    preparations_.push_back(std::move(prepare));
    ++revision_;
}

CounterCells Registry::add_unnamed_counter() {
    const auto lock = lock_writer();
    return allocate_counter();
}

void Registry::add_child_handler(std::function<void(Totals)> handler) {
    const auto lock = lock_writer();
    child_handlers_.push_back(std::move(handler));
}

void Registry::enter_child(Totals totals) {
    if (totals == Totals::from_zero) {
        for (const auto& block : counter_blocks_) {
            block.clear();
        }
    }
    for (const auto& handler : child_handlers_) {
        handler(totals);
    }
}

void Registry::catch_up(Cursor& cursor, std::vector<const Definition*>& added) const {
    if (cursor.revision == revision_) {
        return;
    }
    const auto lock = lock_writer();
    for (; cursor.definitions < definitions_.size(); ++cursor.definitions) {
        added.push_back(&definitions_[cursor.definitions]);
    }
    while (cursor.preparations.size() < preparations_.size()) {
        cursor.preparations.push_back(&preparations_[cursor.preparations.size()]);
    }
    cursor.revision = revision_;
}

void Registry::drop_callbacks() {
    // Declared before the lock, since the destructors of captures are the host's code.
    std::vector<SampleCallback> callbacks;
    std::deque<std::function<void()>> preparations;
    const auto lock = lock_writer();
    preparations.swap(preparations_);
    for (Definition& definition : definitions_) {
        if (auto* callback = std::get_if<SampleCallback>(&definition.origin)) {
            callbacks.push_back(std::exchange(*callback, nullptr));
        }
    }
}

}  // namespace perfdata::detail
