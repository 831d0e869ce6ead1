#include "perfdata/writer/gatherer.hpp"

#include <algorithm>
#include <utility>

#include "perfdata/writer/lanes.hpp"

namespace perfdata::detail {

Gatherer::Gatherer(std::shared_ptr<const Registry> registry, Diagnostics& diagnostics)
    : registry_{std::move(registry)}, diagnostics_{diagnostics}, image_{registry_->capacity_bytes()} {}

template <typename Callback>
void Gatherer::guard(std::string_view name, const Callback& callback) {
    try {
        if (!halted_.load(std::memory_order_relaxed)) {
            callback();
        }
    } catch (...) {
        if (!std::exchange(reported_throw_, true)) {
            diagnostics_.report(LogLevel::warning, "the callback for " + std::string{name} + " threw");
        }
    }
}

template <typename Source>
void Gatherer::show(Number<Source>& number, std::int64_t value) noexcept {
    if (value != number.shown) {
        number.shown = value;
        image_.store(number.value_at, value);
    }
}

void Gatherer::gather(std::chrono::nanoseconds uptime) {
    // A value is adopted only once the preparations that were added before it have run.
    std::size_t prepared = 0;
    do {
        for (; prepared < cursor_.preparations.size(); ++prepared) {
            guard("before_tick", *cursor_.preparations[prepared]);
        }
        registry_->catch_up(cursor_, added_);
    } while (prepared < cursor_.preparations.size());

    for (const Definition* definition : std::exchange(added_, {})) {
        image_.append(*definition, uptime);
        if (definition->entry_at != 0) {
            adopt(*definition);
        }
    }
    for (auto& number : sampled_) {
        guard(number.source->name, [&] { sample(number); });
    }
    const std::size_t used_lanes = lanes::used();
    for (auto& counter : counters_) {
        // A sum that has wrapped around stays where it was.
        show(counter, std::max(lanes::sum(counter.source, used_lanes), counter.shown));
    }
    for (auto& variable : variables_) {
        show(variable, variable.source->value.load(std::memory_order_relaxed));
    }
    for (auto& [cell, value_at, copied_version] : texts_) {
        if (const std::uint64_t version = cell->version();
            std::exchange(copied_version, version) != version) {
            TextCell::Buffer buffer;
            image_.store({value_at, cell->max_bytes() + 1}, cell->get(buffer));
        }
    }
}

void Gatherer::adopt(const Definition& definition) {
    const std::size_t value_at = value_position(definition);
    const ValueOrigin& origin = definition.origin;
    if (const auto* number = std::get_if<std::int64_t>(&origin)) {
        image_.store(value_at, *number);
    } else if (const auto* text = std::get_if<std::string>(&origin)) {
        image_.store({value_at, text->size() + 1}, *text);
    } else if (const auto* counter = std::get_if<CounterCells>(&origin)) {
        counters_.push_back({counter->first, value_at});
    } else if (const auto* variable = std::get_if<std::unique_ptr<VariableCell>>(&origin)) {
        variables_.push_back({variable->get(), value_at});
    } else if (const auto* cell = std::get_if<std::unique_ptr<TextCell>>(&origin)) {
        texts_.push_back({cell->get(), value_at});
    } else {
        sampled_.push_back({&definition, value_at});
    }
}

void Gatherer::sample(Number<Definition>& number) {
    const Definition& definition = *number.source;
    const std::int64_t value = std::get<SampleCallback>(definition.origin)();
    if (definition.header.variability != Variability::monotonic || value > number.shown) {
        show(number, value);
    }
}

}  // namespace perfdata::detail
