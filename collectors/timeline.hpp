#pragma once

#include <perfdata/region.hpp>

#include <chrono>
#include <optional>
#include <utility>

#include "collectors/causes.hpp"
#include "collectors/ledger.hpp"
#include "collectors/pause_log.hpp"
#include "collectors/readings.hpp"
#include "perfdata/writer/atomic_record.hpp"

namespace perfdata::detail {

/// The clock and the causes that all hooks of a monitor share, and the counters of the main heap's pauses.
class Timeline {
public:
    /// A ledger at one moment.
    struct Reading {
        Ledger ledger;
        PauseStatistics pauses;
    };

    Timeline(const Region& region, Readings& readings);

    void publish();

    /// Sets what the counters of this tick show.
    void prepare_tick(const Reading& main_heap, CauseId cause, CauseId last_cause);

    /// Successive readings never show a total that has fallen.
    [[nodiscard]] Reading read(AtomicRecord<Ledger>& ledger) const noexcept;

    [[nodiscard]] std::chrono::nanoseconds now() const noexcept {
        return std::chrono::steady_clock::now() - started_;
    }

    Causes causes;
    PauseLog log;

private:
    Readings& readings_;
    std::chrono::steady_clock::time_point started_;
    PerfString cause_;
    PerfString last_cause_;
    Reading tick_{};
    std::optional<std::pair<CauseId, CauseId>> shown_causes_;
    bool shows_abandoned_time_ = false;
};

}  // namespace perfdata::detail
