#include <perfdata/name_space.hpp>

#include <fmt/format.h>
#include <perfdata/error.hpp>

#include <algorithm>

#include "perfdata/format/names.hpp"
#include "perfdata/writer/lanes.hpp"
#include "perfdata/writer/registry.hpp"

namespace perfdata {
namespace {

/// Why a name is bad, or nothing.
std::string_view fault_of(std::string_view name) noexcept {
    const auto breaks_a_listing = [](unsigned char byte) {
        return byte <= ' ' || byte == '=' || byte == 0x7F;
    };
    if (name.size() > max_name_bytes) {
        return "it is longer than 255 bytes";
    }
    if (name.empty() || name.starts_with('.') || name.ends_with('.') || name.contains("..")) {
        return "it must be parts that are not empty, joined by dots";
    }
    if (std::ranges::any_of(name, breaks_a_listing)) {
        return "it has a space, an equals sign or a control character";
    }
    // Readers make up the second kind from the prologue.
    if (name.starts_with(names::publisher_prefix) || name.starts_with("sun.perfdata.")) {
        return "that prefix is reserved";
    }
    return {};
}

void require(bool holds, const char* complaint) {
    if (!holds) {
        throw Error{Errc::invalid_argument, complaint};
    }
}

Units numeric(Units units) {
    require(units >= Units::none && units <= Units::hertz && units != Units::string,
            "a number's units must be none, bytes, ticks, events or hertz");
    return units;
}

}  // namespace

NameSpace::NameSpace(std::shared_ptr<detail::Registry> registry, std::string prefix) noexcept
    : registry_{std::move(registry)}, prefix_{std::move(prefix)} {}

std::string NameSpace::full_name(std::string_view name) const {
    std::string full = prefix_ + std::string{name};
    if (const std::string_view fault = fault_of(full); !fault.empty()) {
        throw Error{Errc::invalid_argument,
                    fmt::format("bad name {:?}: {}", detail::fit_text(full, max_name_bytes), fault)};
    }
    return full;
}

NameSpace NameSpace::name_space(std::string_view prefix) const {
    return {registry_, full_name(prefix) + '.'};
}

PerfCounter NameSpace::counter(std::string_view name, Units units) const {
    const auto& added =
        registry_->add(full_name(name), numeric(units), Variability::monotonic, detail::CounterCells{});
    return PerfCounter{{registry_, std::get<detail::CounterCells>(added.origin).first}};
}

PerfVariable NameSpace::variable(std::string_view name, Units units, std::int64_t initial) const {
    const auto& added = registry_->add(full_name(name), numeric(units), Variability::variable,
                                       std::make_unique<detail::VariableCell>(initial));
    return PerfVariable{{registry_, &std::get<std::unique_ptr<detail::VariableCell>>(added.origin)->value}};
}

PerfString NameSpace::string(std::string_view name, std::size_t max_bytes, std::string_view initial) const {
    require(max_bytes >= 1 && max_bytes <= max_text_bytes, "a string's room must be 1 to 1024 bytes");
    const auto& added = registry_->add(full_name(name), Units::string, Variability::variable,
                                       std::make_unique<detail::TextCell>(max_bytes, initial));
    return PerfString{{registry_, std::get<std::unique_ptr<detail::TextCell>>(added.origin).get()}};
}

void NameSpace::constant(std::string_view name, Units units, std::int64_t value) const {
    registry_->add(full_name(name), numeric(units), Variability::constant, value);
}

void NameSpace::constant(std::string_view name, std::string_view text) const {
    registry_->add(full_name(name), Units::string, Variability::constant,
                   std::string{detail::fit_text(text, max_text_bytes)});
}

void NameSpace::sampled(std::string_view name, Units units, Variability variability,
                        std::function<std::int64_t()> sample) const {
    require(variability == Variability::monotonic || variability == Variability::variable,
            "a sampled value must be monotonic or variable");
    require(sample != nullptr, "a sampled value needs a callback");
    registry_->add(full_name(name), numeric(units), variability, std::move(sample));
}

void NameSpace::before_tick(std::function<void()> prepare) const {
    require(prepare != nullptr, "before_tick needs a callback");
    registry_->add_preparation(std::move(prepare));
}

std::int64_t PerfCounter::value() const noexcept { return detail::lanes::sum(cells_.get()); }

void PerfString::set(std::string_view text) const noexcept { cell_->set(text); }

std::string PerfString::value() const {
    detail::TextCell::Buffer buffer;
    return std::string{cell_->get(buffer)};
}

}  // namespace perfdata
