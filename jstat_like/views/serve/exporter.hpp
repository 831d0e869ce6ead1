#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>

#include "jstat_like/sample/frame.hpp"
#include "jstat_like/sample/wanted.hpp"
#include "jstat_like/views/serve/exposition.hpp"
#include "jstat_like/views/serve/metric_set.hpp"
#include "jstat_like/views/serve/process_series.hpp"

namespace pdstat::serve {

/// Turns successive frames into the text of scrapes. For one thread at a time.
class Exporter {
public:
    /// `application_bytes` is the room in a scrape for the series of all applications' own counters.
    explicit Exporter(std::size_t application_bytes = std::size_t{24} << 20)
        : application_bytes_{application_bytes} {}

    /// What the frames should hold.
    [[nodiscard]] static Wanted wanted();

    /// `began` is when the reading of the frame did.
    [[nodiscard]] Body text_of(const Frame& frame, std::chrono::steady_clock::time_point began);

private:
    void add_own_series(const Frame& frame, std::size_t dropped, Seconds duration);

    std::size_t application_bytes_;
    Exposition exposition_;
    std::array<MetricSet, 3> metric_sets_{MetricSet{exposition_, Platform::jvm},
                                          MetricSet{exposition_, Platform::dotnet},
                                          MetricSet{exposition_, Platform::other}};
    std::map<ProcessKey, ProcessSeries> processes_;
    std::map<std::string_view, std::int64_t> skips_;  // by reason
    bool is_unfinished_ = false;
};

}  // namespace pdstat::serve
