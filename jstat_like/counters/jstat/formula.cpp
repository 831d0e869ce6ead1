#include "jstat_like/counters/jstat/formula.hpp"

#include <chrono>
#include <limits>

namespace pdstat::jstat {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

}  // namespace

Formula Formula::counter(std::string_view name) {
    return Formula{Step{.kind = Kind::counter, .number = unknown, .name = name}};
}

Formula Formula::with_zero_for_missing() const {
    Formula lenient = *this;
    for (Step& step : lenient.steps_) {
        step.number = step.kind == Kind::counter ? 0 : step.number;
    }
    return lenient;
}

Formula Formula::now() { return Formula{Step{.kind = Kind::now}}; }

Formula Formula::join(Formula left, Kind operation, const Formula& right) {
    left.steps_.insert(left.steps_.end(), right.steps_.begin(), right.steps_.end());
    left.steps_.push_back({.kind = operation});
    return left;
}

void Formula::look_up(const perfdata::Snapshot& snapshot) noexcept {
    for (Step& step : steps_) {
        step.position = step.kind == Kind::counter ? snapshot.position(step.name) : std::nullopt;
    }
}

Value Formula::evaluate(const perfdata::Snapshot& snapshot) const {
    if (const auto position = steps_.front().position; position && steps_.size() == 1) {
        const perfdata::Entry entry = snapshot[*position];
        return entry.is_text() ? Value{entry.text} : Value{static_cast<double>(entry.integer)};
    }
    std::vector<double> stack;
    stack.reserve(steps_.size());
    for (const Step& step : steps_) {
        if (step.kind < Kind::add) {
            stack.push_back(operand(step, snapshot));
        } else {
            const double right = stack.back();
            stack.pop_back();
            stack.back() = apply(step.kind, stack.back(), right);
        }
    }
    return stack.back();
}

double Formula::operand(const Step& step, const perfdata::Snapshot& snapshot) {
    if (step.kind == Kind::now) {
        const auto now = std::chrono::system_clock::now().time_since_epoch();
        return static_cast<double>(std::chrono::floor<std::chrono::milliseconds>(now).count());
    }
    if (!step.position) {
        return step.number;
    }
    const perfdata::Entry entry = snapshot[*step.position];
    return entry.is_text() ? step.number : static_cast<double>(entry.integer);
}

double Formula::apply(Kind operation, double left, double right) {
    switch (operation) {
        case Kind::add:
            return left + right;
        case Kind::subtract:
            return left - right;
        case Kind::multiply:
            return left * right;
        default:
            return right == 0 ? unknown : left / right;
    }
}

}  // namespace pdstat::jstat
