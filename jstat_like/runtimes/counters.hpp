// A region's counters as quantities.
#pragma once

#include <perfdata/snapshot.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jstat_like/sample/sample.hpp"
#include "perfdata/format/names.hpp"

namespace pdstat {

/// A runtime keeps no more of a text in a counter.
inline constexpr std::size_t longest_text_counter = 1024;

/// A snapshot that knows the length of its ticks. Must not outlive the snapshot.
class Counters {
public:
    explicit Counters(const perfdata::Snapshot& snapshot)
        : snapshot_{&snapshot}, frequency_{snapshot.integer(perfdata::names::frequency).value_or(0)} {}

    [[nodiscard]] const perfdata::Snapshot& snapshot() const { return *snapshot_; }

    /// Empty if it is missing.
    [[nodiscard]] std::string_view text(std::string_view name) const {
        return snapshot_->text(name).value_or("");
    }

    /// The same counters, with each total less the part that the child of a fork took over from its parent.
    [[nodiscard]] Counters without_inherited() const {
        Counters own = *this;
        own.deducts_inherited_ = true;
        return own;
    }

    /// A count. Nothing if it is missing or negative.
    [[nodiscard]] std::optional<std::int64_t> amount(std::string_view name) const {
        const auto value = snapshot_->integer(name);
        if (!value || *value < 0) {
            return std::nullopt;
        }
        const auto inherited =
            deducts_inherited_
                ? snapshot_->integer(std::string{perfdata::names::inherited_prefix}.append(name))
                : 0;
        return *value - std::clamp<std::int64_t>(inherited.value_or(0), 0, *value);
    }

    /// Nothing if it is larger than any address space, so a few sizes add up without overflow.
    [[nodiscard]] std::optional<Bytes> size(std::string_view name) const {
        const auto bytes = amount(name);
        return bytes <= Bytes{1} << 57 ? bytes : std::nullopt;
    }

    /// A size for which zero means that there is none.
    [[nodiscard]] std::optional<Bytes> limit(std::string_view name) const {
        const auto bytes = size(name);
        return bytes > 0 ? bytes : std::nullopt;
    }

    /// Nothing if the region does not say how long a tick is.
    [[nodiscard]] std::optional<Seconds> time(std::string_view name) const {
        const auto ticks = frequency_ > 0 ? amount(name) : std::nullopt;
        return ticks ? std::optional{Seconds{static_cast<double>(*ticks) / static_cast<double>(frequency_)}}
                     : std::nullopt;
    }

    /// A counter of milliseconds since 1970, once it is set.
    [[nodiscard]] std::optional<WallTime> wall_time(std::string_view name) const {
        constexpr auto latest = std::chrono::floor<std::chrono::milliseconds>(WallTime::duration::max() / 2);
        const std::chrono::milliseconds time{amount(name).value_or(0)};
        return time.count() > 0 && time < latest ? std::optional<WallTime>{time} : std::nullopt;
    }

private:
    const perfdata::Snapshot* snapshot_;
    std::int64_t frequency_;
    bool deducts_inherited_ = false;
};

/// The sum of two amounts, if the first is known and it does not overflow. The second may be missing.
template <typename Amount>
[[nodiscard]] std::optional<Amount> plus_any(std::optional<Amount> first, std::optional<Amount> second) {
    Amount sum{};
    return first && !__builtin_add_overflow(*first, second.value_or(0), &sum) ? std::optional{sum}
                                                                              : std::nullopt;
}

/// `wanted`, with as many primes as set it apart from the names of `others`.
template <typename Named>
[[nodiscard]] std::string distinct_name(std::string_view wanted, const std::vector<Named>& others) {
    std::string name{wanted.substr(0, longest_name)};
    while (std::ranges::contains(others, name, &Named::name)) {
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
