// Counters as quantities.
#pragma once

#include <perfdata/snapshot.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jstat_like/model/metrics.hpp"
#include "perfdata/format/names.hpp"

namespace pdstat {

/// The bytes that are kept of a name that a process chose.
inline constexpr std::size_t longest_name = 128;

/// A snapshot that knows the length of its ticks. Must not outlive the snapshot.
class Counters {
public:
    explicit Counters(const perfdata::Snapshot& snapshot)
        : snapshot_{&snapshot}, frequency_{snapshot.integer(perfdata::names::frequency).value_or(0)} {}

    [[nodiscard]] const perfdata::Snapshot& snapshot() const { return *snapshot_; }

    /// A count or a size. Nothing if it is missing or negative.
    [[nodiscard]] std::optional<std::int64_t> amount(std::string_view name) const {
        const auto value = snapshot_->integer(name);
        return value >= 0 ? value : std::nullopt;
    }

    /// Nothing if the region does not say how long a tick is.
    [[nodiscard]] std::optional<Seconds> from_ticks(std::optional<std::int64_t> ticks) const {
        if (!ticks || frequency_ <= 0) {
            return std::nullopt;
        }
        return Seconds{static_cast<double>(*ticks) / static_cast<double>(frequency_)};
    }

    [[nodiscard]] std::optional<Seconds> time(std::string_view name) const {
        return from_ticks(amount(name));
    }

    /// A wall-clock counter, once it is set.
    [[nodiscard]] std::optional<Seconds> since_1970(std::string_view name) const {
        const std::int64_t millis = amount(name).value_or(0);
        return millis > 0 ? std::optional{Seconds{static_cast<double>(millis) / 1000}} : std::nullopt;
    }

private:
    const perfdata::Snapshot* snapshot_;
    std::int64_t frequency_;
};

/// `wanted`, with as many primes as set it apart from the names of `others`.
template <typename Named>
[[nodiscard]] std::string distinct_name(std::string_view wanted, const std::vector<Named>& others) {
    std::string name{wanted.substr(0, longest_name)};
    while (std::ranges::find(others, name, &Named::name) != others.end()) {
        name += '\'';
    }
    return name;
}

/// Keeps a total from falling, as one does for a moment when it is made of counters that move one by one.
template <typename Value>
class Rising {
public:
    /// The largest value so far.
    Value operator()(Value value) { return peak_ = std::max(peak_, value); }

    /// Unknown stays unknown.
    std::optional<Value> operator()(std::optional<Value> value) {
        return value ? std::optional{(*this)(*value)} : std::nullopt;
    }

private:
    Value peak_{};
};

}  // namespace pdstat
