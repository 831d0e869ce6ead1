// The quantities that samples are made of. Whatever is unknown is an empty optional, never zero.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

namespace pdstat {

using Seconds = std::chrono::duration<double>;
using Bytes = std::int64_t;
using WallTime = std::chrono::system_clock::time_point;

/// How a value stands to the truth.
enum class Bound : std::uint8_t { exact, lower, upper, estimate };

/// The word by which JSON, CSV and metrics mark a value. Empty for an exact one.
[[nodiscard]] constexpr std::string_view word_for(Bound bound) noexcept {
    switch (bound) {
        case Bound::lower:
            return "lower";
        case Bound::upper:
            return "upper";
        case Bound::estimate:
            return "estimate";
        default:
            return "";
    }
}

/// The bound of a result that rises with two values that have these bounds.
[[nodiscard]] constexpr Bound combined(Bound first, Bound second) noexcept {
    if (first == Bound::exact || first == second) {
        return second;
    }
    return second == Bound::exact ? first : Bound::estimate;
}

/// A value that says whether it is only a bound or an estimate.
template <typename Value>
struct Figure {
    Value value{};
    Bound bound = Bound::exact;

    bool operator==(const Figure&) const = default;
};
// Clang before 17 deduces no template argument from an aggregate's members.
template <typename Value>
Figure(Value, Bound = Bound::exact) -> Figure<Value>;

template <typename Value>
using MaybeFigure = std::optional<Figure<Value>>;

/// The value without its bound.
template <typename Value>
[[nodiscard]] constexpr std::optional<Value> value_of(const MaybeFigure<Value>& figure) {
    return figure ? std::optional{figure->value} : std::nullopt;
}

/// A figure, if the value is known.
template <typename Value>
[[nodiscard]] constexpr MaybeFigure<Value> figure_of(const std::optional<Value>& value,
                                                     Bound bound = Bound::exact) {
    return value ? MaybeFigure<Value>{{*value, bound}} : std::nullopt;
}

/// A total that is summed from readings, some of which may miss a part. Its growth between two samples is
/// exact if they have the same number of gaps, and otherwise a lower bound.
template <typename Value>
struct Tally {
    Value value{};
    std::int64_t gaps = 0;

    [[nodiscard]] constexpr Figure<Value> figure() const {
        return {value, gaps > 0 ? Bound::lower : Bound::exact};
    }
    bool operator==(const Tally&) const = default;
};

}  // namespace pdstat
