#include "jstat_like/views/serve/exporter.hpp"

#include <algorithm>
#include <array>
#include <chrono>

namespace pdstat {
namespace {

using perfdata::Errc;

/// Why a process was left out.
namespace skip {
constexpr std::string_view permission = "permission";
constexpr std::string_view damaged = "damaged";
constexpr std::string_view too_large = "too_large";
constexpr std::string_view vanished = "vanished";
constexpr std::string_view unreadable = "unreadable";
constexpr std::array reasons{permission, damaged, too_large, vanished, unreadable};
}  // namespace skip

std::string_view reason_for(Errc code) {
    switch (code) {
        case Errc::permission_denied:
            return skip::permission;
        case Errc::bad_region:
            return skip::damaged;
        case Errc::limit_exceeded:
            return skip::too_large;
        case Errc::no_region:
        case Errc::no_such_process:
            return skip::vanished;
        default:
            return skip::unreadable;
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
    for (const std::string_view reason : skip::reasons) {
        const std::int64_t count = std::ranges::count(
            host.skipped, reason, [](const auto& process) { return reason_for(process.error.code()); });
        const std::string labels = label("reason", reason);
        skipped->add({labels}, count);
        skips->add({labels}, skips_[reason] += count);
    }
}

}  // namespace pdstat
