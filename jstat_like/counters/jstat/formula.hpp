// What a column shows, as arithmetic on counters.
#pragma once

#include <perfdata/snapshot.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

namespace pdstat::jstat {

/// A number, which is NaN if unknown, or a view into a snapshot.
using Value = std::variant<double, std::string_view>;

/// Works in doubles, as jstat does. A missing counter, or any division by zero, makes the result unknown.
class Formula {
public:
    /// A constant.
    Formula(double number) : steps_{{.kind = Kind::number, .number = number}} {}

    /// A counter's value. The name must outlive the formula.
    [[nodiscard]] static Formula counter(std::string_view name);
    /// Our wall clock, in whole milliseconds since 1970.
    [[nodiscard]] static Formula now();

    friend Formula operator+(Formula left, const Formula& right) {
        return join(std::move(left), Kind::add, right);
    }
    friend Formula operator-(Formula left, const Formula& right) {
        return join(std::move(left), Kind::subtract, right);
    }
    friend Formula operator*(Formula left, const Formula& right) {
        return join(std::move(left), Kind::multiply, right);
    }
    friend Formula operator/(Formula left, const Formula& right) {
        return join(std::move(left), Kind::divide, right);
    }

    /// This formula, with zero in place of any counter that is missing.
    [[nodiscard]] Formula with_zero_for_missing() const;

    /// Finds the counters. Call it before evaluate(), and again whenever the snapshot's entries have changed.
    void look_up(const perfdata::Snapshot& snapshot) noexcept;

    /// The result is text only if the formula is one string counter.
    [[nodiscard]] Value evaluate(const perfdata::Snapshot& snapshot) const;

private:
    enum class Kind : std::uint8_t { number, counter, now, add, subtract, multiply, divide };
    struct Step {
        Kind kind;
        double number = 0;  // for a counter, the value that stands in when it is missing
        std::string_view name{};
        std::optional<std::size_t> position{};
    };

    explicit Formula(const Step& step) : steps_{step} {}
    static Formula join(Formula left, Kind operation, const Formula& right);
    static double operand(const Step& step, const perfdata::Snapshot& snapshot);
    static double apply(Kind operation, double left, double right);

    std::vector<Step> steps_;  // in postfix order
};

}  // namespace pdstat::jstat
