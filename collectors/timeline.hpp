#pragma once

#include <perfdata/region.hpp>

#include <chrono>

#include "collectors/causes.hpp"
#include "collectors/ledger.hpp"
#include "perfdata/writer/atomic_record.hpp"

namespace perfdata::detail {

/// The Ledger that all hooks of a monitor share, on the real clock, and the counters that cover all
/// collectors.
class Timeline {
public:
    /// The ledger at one moment.
    struct Reading {
        Ledger ledger;
        PauseStatistics pauses;
    };

    explicit Timeline(const Region& region);

    void publish(const NameSpace& names) const;
    void prepare_tick() noexcept;

    /// What the counters of this tick show.
    [[nodiscard]] Ledger& tick_ledger() noexcept { return tick_.ledger; }

    /// Successive readings never show a total that has fallen.
    [[nodiscard]] Reading read() noexcept;

    [[nodiscard]] std::chrono::nanoseconds now() const noexcept {
        return std::chrono::steady_clock::now() - started_;
    }

    Causes causes;
    AtomicRecord<Ledger> ledger;

private:
    std::chrono::steady_clock::time_point started_;
    PerfString cause_;
    PerfString last_cause_;
    Reading tick_{};
};

}  // namespace perfdata::detail
