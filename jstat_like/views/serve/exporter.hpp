#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "jstat_like/sample/frame.hpp"
#include "jstat_like/sample/wanted.hpp"
#include "jstat_like/views/serve/exposition.hpp"
#include "jstat_like/views/serve/metric_set.hpp"
#include "jstat_like/views/serve/process_series.hpp"

namespace pdstat::serve {

/// Turns samples into the text of scrapes. For one thread at a time.
class Exporter {
public:
    /// `application_bytes` is the room in a scrape for the series of all applications' own counters.
    explicit Exporter(std::size_t application_bytes = std::size_t{24} << 20)
        : application_bytes_{application_bytes} {}

    /// What the frames should hold.
    [[nodiscard]] static Wanted wanted();

    /// Starts a scrape, and drops what is left of one that failed.
    void begin();

    void add(Sample sample);

    /// The text of the samples since begin(). Of their frame, it takes who was skipped and who has ended.
    [[nodiscard]] Body finish(const Frame& frame);

private:
    /// What must wait for the end of a scrape, when it is known how much room each process gets.
    struct Sampled {
        ProcessSeries* process;
        ApplicationFigures application;
        bool stalled;
    };

    /// Returns how many did not fit.
    [[nodiscard]] std::size_t add_application_series();
    void add_own_series(const Frame& frame, std::size_t dropped);

    std::size_t application_bytes_;
    Exposition exposition_;
    std::array<MetricSet, 3> metric_sets_{MetricSet{exposition_, Platform::jvm},
                                          MetricSet{exposition_, Platform::dotnet},
                                          MetricSet{exposition_, Platform::other}};
    std::map<ProcessKey, ProcessSeries> processes_;
    std::map<SkipReason, std::int64_t> skips_;
    std::vector<Sampled> sampled_;
    std::chrono::steady_clock::time_point began_;
};

}  // namespace pdstat::serve
