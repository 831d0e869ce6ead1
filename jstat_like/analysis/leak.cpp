#include "jstat_like/analysis/leak.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <span>

#include "jstat_like/analysis/thresholds.hpp"

namespace pdstat {
namespace {

using Floors = std::array<HeapReading, threshold::leak_steps>;

/// Divides the time into equal steps, and gives the least reading of the live set in each. Garbage can only
/// add to a reading, so the least is nearest to the truth. Nothing if a step has no reading.
std::optional<Floors> floors_of(std::span<const Period> slices) {
    std::vector<HeapReading> readings;
    for (const Period& slice : slices) {
        if (slice.least_live) {
            readings.push_back(*slice.least_live);
        }
    }
    if (readings.size() < Floors{}.size()) {
        return std::nullopt;
    }
    const Seconds first = readings.front().age;
    const Seconds length = readings.back().age - first;
    Floors floors{};
    for (const HeapReading& reading : readings) {
        const double place = std::clamp((reading.age - first) / length, 0.0, 0.999);
        HeapReading& floor = floors.at(static_cast<std::size_t>(place * floors.size()));
        floor = floor.age == Seconds{} || reading.bytes.value < floor.bytes.value ? reading : floor;
    }
    const auto is_missing = [](const HeapReading& floor) { return floor.age == Seconds{}; };
    return std::ranges::none_of(floors, is_missing) ? std::optional{floors} : std::nullopt;
}

double rate_between(const HeapReading& earlier, const HeapReading& later) {
    return static_cast<double>(later.bytes.value - earlier.bytes.value) / (later.age - earlier.age).count();
}

/// Any collection leaves at least the live set. So if a late one left much less than the growth so far
/// predicts, that growth has ended.
bool has_levelled_off(std::span<const Period> slices, const Floors& floors, double rate, double exhausted) {
    const HeapReading& last = floors.back();
    const Seconds half_a_step = (last.age - floors.front().age) / (2 * (floors.size() - 1));
    const auto& latest = slices.back().least_live ? slices.back().least_live : slices.back().least_after_gc;
    return latest && latest->age - last.age > half_a_step && rate_between(last, *latest) < rate / 2 &&
           static_cast<double>(latest->bytes.value) < exhausted;
}

LiveTrend trend_over(std::span<const Period> slices, double room) {
    const auto floors = floors_of(slices);
    if (!floors) {
        return {};
    }
    const double rate = rate_between(floors->front(), floors->back());
    double slowest = std::numeric_limits<double>::infinity();
    double fastest = 0;
    for (std::size_t step = 1; step < floors->size(); ++step) {
        slowest = std::min(slowest, rate_between(floors->at(step - 1), floors->at(step)));
        fastest = std::max(fastest, rate_between(floors->at(step - 1), floors->at(step)));
    }
    const double exhausted = room * threshold::exhausted_heap;
    const auto last = static_cast<double>(floors->back().bytes.value);
    const bool is_large =
        last - static_cast<double>(floors->front().bytes.value) >= room * threshold::leak_growth;
    if (!(rate > 0) || slowest < rate * threshold::steady_growth ||
        has_levelled_off(slices, *floors, rate, exhausted)) {
        // An exact reading may lie below an earlier upper bound however much the live set has grown.
        if (floors->front().bytes.bound != Bound::exact && floors->back().bytes.bound == Bound::exact) {
            return {};
        }
        // An upper bound also stays level while the garbage in it shrinks as fast as the live set grows.
        return {floors->back().bytes.bound == Bound::exact || !is_large ? LiveTrend::Kind::level
                                                                        : LiveTrend::Kind::unclear};
    }
    const Seconds since_last = slices.back().end_age - floors->back().age;
    const auto time_until = [&](double size, double pace) {
        return std::max(Seconds{(size - last) / pace} - since_last, Seconds{});
    };
    const bool is_warm =
        floors->back().age >= threshold::warm_up || last >= room * threshold::young_leak_fullness;
    return {is_large && is_warm ? LiveTrend::Kind::leaking : LiveTrend::Kind::unclear,
            {floors->front().bytes, floors->back().bytes, rate, time_until(exhausted, fastest),
             time_until(room, slowest)}};
}

}  // namespace

LiveTrend live_trend(const Observation& observation, Bytes room) {
    const std::span slices{observation.slices()};
    const LiveTrend whole = trend_over(slices, static_cast<double>(room));
    // A leak may have begun during a long watch.
    for (auto rest = slices; whole.kind != LiveTrend::Kind::leaking && !rest.empty();) {
        rest = rest.last(rest.size() / 2);
        if (rest.empty() || rest.back().end_age - rest.front().begin_age < threshold::stretch) {
            break;
        }
        if (const LiveTrend recent = trend_over(rest, static_cast<double>(room));
            recent.kind == LiveTrend::Kind::leaking) {
            return recent;
        }
    }
    return whole;
}

}  // namespace pdstat
