#include <perfdata/histogram.hpp>

#include <perfdata/cells.h>
#include <perfdata/error.hpp>
#include <perfdata/name_space.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <limits>
#include <string>

#include "perfdata/format/names.hpp"
#include "perfdata/writer/lanes.hpp"
#include "perfdata/writer/registry.hpp"

namespace perfdata {

/// A counter for each bucket, and one for the sum. The count is worked out from the buckets at each tick, so
/// the two always agree.
class detail::Histogram {
public:
    static constexpr std::size_t max_bounds = 63;

    Histogram(std::shared_ptr<Registry> registry, std::span<const std::int64_t> bounds, std::int64_t* sum)
        : registry_{std::move(registry)}, size_{bounds.size() + 1}, sum_{sum} {
        for (std::size_t index = 0; index < size_; ++index) {
            buckets_.at(index) = {
                index < bounds.size() ? bounds[index] : std::numeric_limits<std::int64_t>::max(),
                registry_->add_unnamed_counter().first};
        }
        for (std::size_t bit = 1; bit < first_bucket_.size(); ++bit) {
            const auto first = std::ranges::lower_bound(bounds, std::int64_t{1} << bit);
            first_bucket_.at(bit) = static_cast<std::uint8_t>(first - bounds.begin());
        }
    }

    void record(std::int64_t value) const noexcept {
        if (value < 0) [[unlikely]] {
            return;
        }
        const auto highest_bit = 63 - std::countl_zero(static_cast<std::uint64_t>(value) | 1U);
        const Bucket* bucket = &buckets_[first_bucket_[static_cast<std::size_t>(highest_bit)]];
        // Usual bounds are at least twice one another, so this step finds the bucket without a branch.
        bucket += value > bucket->bound ? 1 : 0;
        if (value > bucket->bound) [[unlikely]] {
            bucket = std::ranges::lower_bound(bucket, buckets_.data() + size_, value, {}, &Bucket::bound);
        }
        perfdata_detail_add(bucket->cells, 1);
        perfdata_detail_add(sum_, value);
    }

    void prepare_tick() noexcept {
        std::int64_t total = 0;
        for (std::size_t index = 0; index < size_; ++index) {
            total += lanes::sum(buckets_[index].cells);
            at_most_[index] = total;
        }
    }

    /// The values of this tick that fell into that bucket or an earlier one.
    [[nodiscard]] std::int64_t at_most(std::size_t bucket) const noexcept { return at_most_[bucket]; }

private:
    struct Bucket {
        std::int64_t bound;
        std::int64_t* cells;
    };

    std::shared_ptr<Registry> registry_;  // owns the cells
    std::size_t size_;
    std::int64_t* sum_;
    // By a value's highest bit, the first bucket that it can belong to.
    std::array<std::uint8_t, 63> first_bucket_{};
    std::array<Bucket, max_bounds + 1> buckets_{};
    alignas(64) std::array<std::int64_t, max_bounds + 1> at_most_{};
};

PerfHistogram NameSpace::histogram(std::string_view name, Units units,
                                   std::span<const std::int64_t> bounds) const {
    if (bounds.empty() || bounds.size() > detail::Histogram::max_bounds || bounds.front() < 0 ||
        std::ranges::adjacent_find(bounds, std::greater_equal{}) != bounds.end()) {
        throw Error{Errc::invalid_argument, "a histogram needs 1 to 63 bounds that rise from zero or more"};
    }
    const auto part = [&](std::string_view suffix) { return std::string{name}.append(suffix); };
    const auto bucket_name = [&](std::int64_t bound) {
        return part(names::histogram::bucket) + std::to_string(bound);
    };
    // A name that is too long is refused before any entry is made.
    std::ignore = full_name(part(names::histogram::bounds));
    std::ignore = full_name(bucket_name(bounds.back()));

    const PerfCounter sum = counter(part(names::histogram::sum), units);
    const auto state = std::make_shared<detail::Histogram>(registry_, bounds, sum.cells_.get());
    // This callback also keeps the state alive for the others.
    before_tick([state] { state->prepare_tick(); });
    for (std::size_t bucket = 0; bucket <= bounds.size(); ++bucket) {
        sampled(bucket < bounds.size() ? bucket_name(bounds[bucket]) : part(names::histogram::count),
                Units::events, Variability::monotonic,
                [source = state.get(), bucket] { return source->at_most(bucket); });
    }
    constant(part(names::histogram::bounds), Units::none, std::ssize(bounds));
    return PerfHistogram{state};
}

void PerfHistogram::record(std::int64_t value) const noexcept { state_->record(value); }

}  // namespace perfdata
