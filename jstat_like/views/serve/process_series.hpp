#pragma once

#include <string>

#include "jstat_like/analysis/longest_pause.hpp"
#include "jstat_like/analysis/pause_summary.hpp"
#include "jstat_like/analysis/rates.hpp"
#include "jstat_like/sample/sample.hpp"
#include "jstat_like/views/serve/application_series.hpp"
#include "jstat_like/views/serve/metric_set.hpp"

namespace pdstat::serve {

class SeriesWriter;

/// Turns one process's successive samples into series.
class ProcessSeries {
public:
    /// Adds all but the application's own figures.
    void add(const Sample& sample, const MetricSet& metrics);

    /// The labels that every series of the latest sample has.
    [[nodiscard]] const std::string& labels() const { return labels_; }
    [[nodiscard]] const std::string& user() const { return described_.user; }
    [[nodiscard]] ApplicationSeries& application() { return application_; }

private:
    void describe(const Sample& sample);
    void add_shares(const Sample& sample, const MetricSet& metrics, const SeriesWriter& out);
    void add_pause_lengths(const Sample& sample, const MetricSet& metrics, const SeriesWriter& out);

    Description described_;
    std::string labels_, process_info_, runtime_info_;

    RateMeter meter_;
    // Each share times the time for which it held, so that Prometheus's rate() gives the share back.
    Seconds saturated_{}, starved_{}, quota_exhausted_{};
    Seconds cpu_in_stops_{};

    PauseHistogram pause_lengths_;
    LongestPause longest_pause_;
    ApplicationSeries application_;
};

}  // namespace pdstat::serve
