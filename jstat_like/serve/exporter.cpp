#include "jstat_like/serve/exporter.hpp"

#include <algorithm>
#include <array>
#include <chrono>

namespace pdstat {
namespace {

using perfdata::Errc;

constexpr std::array<std::string_view, 5> reasons{"permission", "damaged", "too_large", "vanished",
                                                  "unreadable"};

/// One of `reasons`.
std::string_view reason_for(Errc code) {
    switch (code) {
        case Errc::permission_denied:
            return "permission";
        case Errc::bad_region:
            return "damaged";
        case Errc::limit_exceeded:
            return "too_large";
        case Errc::no_region:
        case Errc::no_such_process:
            return "vanished";
        default:
            return "unreadable";
    }
}

perfdata::finder::WatchOptions watch_options() {
    perfdata::finder::WatchOptions options;
    options.limits.bytes = most_region_bytes;
    return options;
}

}  // namespace

Exporter::Exporter() : host_{watch_options()} {}

Page Exporter::scrape() {
    const auto began = std::chrono::steady_clock::now();
    const HostMetrics& host = host_.refresh();
    for (const std::uint64_t serial : host.ended) {
        series_.erase(serial);
    }
    std::size_t dropped = 0;
    for (const HostProcess& process : host.processes) {
        ProcessSeries& series = series_[process.serial];
        series.add(process, families_, exposition_);
        dropped += series.dropped();
    }
    add_own_series(host, dropped, std::chrono::steady_clock::now() - began);
    return exposition_.flush();
}

void Exporter::add_own_series(const HostMetrics& host, std::size_t dropped, Seconds duration) {
    const auto gauge = [&](const char* name, std::string_view help) {
        return exposition_.family(name, MetricType::gauge, help);
    };
    const auto stalled =
        std::ranges::count_if(host.processes, [](const auto& one) { return one.metrics.stalled; });
    gauge("pdstat_build_info", "The exporter's version.")->add({label("version", PERFDATA_VERSION)}, 1.0);
    gauge("pdstat_processes", "Processes in this scrape.")->add({}, std::int64_t{std::ssize(host.processes)});
    gauge("pdstat_stalled_processes", "Those whose publisher has stalled.")->add({}, std::int64_t{stalled});
    gauge("pdstat_dropped_series", "Applications' own counters that are past a limit.")
        ->add({}, static_cast<std::int64_t>(dropped));
    gauge("pdstat_scrape_duration_seconds", "The time that this scrape took to collect.")->add({}, duration);

    const auto skipped = gauge("pdstat_skipped_processes", "Processes left out of this scrape.");
    const auto skips = exposition_.family("pdstat_skips_total", MetricType::counter,
                                          "Times that a process was left out of a scrape.");
    for (const std::string_view reason : reasons) {
        const std::int64_t count = std::ranges::count(
            host.skipped, reason, [](const auto& process) { return reason_for(process.error.code()); });
        const std::string labels = label("reason", reason);
        skipped->add({labels}, count);
        skips->add({labels}, skips_[reason] += count);
    }
}

}  // namespace pdstat
