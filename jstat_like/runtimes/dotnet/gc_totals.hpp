// Turns successive states of the collector into totals that never fall, and sizes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "jstat_like/runtimes/dotnet/gc_state.hpp"
#include "jstat_like/sample/sample.hpp"

namespace pdstat::dotnet {

/// The first three also name the collections.
inline constexpr std::array<std::string_view, pool_count> pool_names{"gen0", "gen1", "gen2", "loh", "poh"};

class GcTotals {
public:
    /// `now` is by the collector's clock, from just before the state was read. Nothing if that is not known.
    [[nodiscard]] Stops stops(const GcState& state, std::optional<Microseconds> now);

    /// Each collection counts once, for the oldest generation that it covered.
    [[nodiscard]] std::vector<Collections> collections(const GcState& state);

    /// Sizes are as of the last collection, and unknown before the first.
    [[nodiscard]] RuntimeMemory memory(const GcState& state);

private:
    void take_sizes(const GcState& state);

    Microseconds paused_{};
    std::int64_t finished_backgrounds_ = 0;
    std::array<std::int64_t, generation_count> counts_{};
    RuntimeMemory memory_;
    std::uint64_t live_number_ = 0;
};

}  // namespace pdstat::dotnet
