#include "jstat_like/sample/rounding.hpp"

#include <cmath>

#include "jstat_like/sample/recorded_members.hpp"

namespace pdstat {
namespace {

/// A class, so that the overloads can call each other in any order.
struct Rounder {
    static void visit(Seconds& time) { time = std::chrono::nanoseconds{whole_nanoseconds(time)}; }

    template <typename Value>
    static void visit(Figure<Value>& figure) {
        visit(figure.value);
    }
    template <typename Value>
    static void visit(std::optional<Value>& value) {
        if (value) {
            visit(*value);
        }
    }
    template <typename Item>
    static void visit(std::vector<Item>& items) {
        for (Item& item : items) {
            visit(item);
        }
    }
    template <typename Value>
    static void visit([[maybe_unused]] Value& value) {
        if constexpr (recorded::Listed<Value>) {
            std::apply([&](auto... entry) { (visit_entry(value, entry), ...); }, recorded::members<Value>);
        }
    }

    template <typename Owner, typename Value>
    static void visit_entry(Owner& owner, recorded::Member<Owner, Value> member) {
        visit(owner.*member.pointer);
    }
    template <typename Owner, typename Value>
    static void visit_entry(Owner& /*owner*/, recorded::LeftOut<Owner, Value> /*member*/) {}
};

}  // namespace

std::int64_t whole_nanoseconds(Seconds time) noexcept {
    constexpr double most = 9e18;
    return std::llround(std::fmin(std::fmax(time.count() * 1e9, -most), most));
}

void round_times(Sample& sample) { Rounder::visit(sample); }

void round_times(Ended& ended) { Rounder::visit(ended); }

}  // namespace pdstat
