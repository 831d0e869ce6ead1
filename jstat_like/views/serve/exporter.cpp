#include "jstat_like/views/serve/exporter.hpp"

#include <algorithm>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "jstat_like/analysis/fair_share.hpp"

namespace pdstat::serve {
namespace {

constexpr auto skip_words = std::to_array<std::string_view>(
    {"permission", "damaged", "too_large", "vanished", "unsupported", "unreadable"});

/// The value of the label `reason`.
std::string_view skip_word(const Skipped& skipped) {
    switch (skipped.reason) {
        case SkipReason::permission:
            return "permission";
        case SkipReason::damaged:
            return "damaged";
        case SkipReason::too_large:
            return "too_large";
        case SkipReason::vanished:
            return "vanished";
        case SkipReason::unsupported:
            return "unsupported";
        default:
            return "unreadable";
    }
}

}  // namespace

Wanted Exporter::wanted() {
    return {.cpu = true,
            .memory = true,
            .pauses = true,
            .pause_lengths_suffice = true,
            .activity = true,
            .most_region_bytes = std::size_t{1} << 20,
            .most_kept_bytes = std::size_t{80} << 20,
            .limits_last = std::chrono::seconds{10}};
}

Body Exporter::text_of(const Frame& frame, std::chrono::steady_clock::time_point began) {
    // A scrape that failed half way has left series behind.
    if (std::exchange(is_unfinished_, true)) {
        std::ignore = exposition_.flush();
    }
    for (const Ended& ended : frame.ended) {
        processes_.erase(ended.key);
    }
    std::vector<ProcessSeries*> sampled;
    std::vector<Claim> claims;
    for (const Sample& sample : frame.samples) {
        ProcessSeries& process = *sampled.emplace_back(&processes_[sample.key]);
        process.add(sample, metric_sets_.at(static_cast<std::size_t>(sample.description.platform)));
        claims.push_back(
            {sample.description.user, ApplicationSeries::bytes_needed(sample.application, process.labels())});
    }
    const std::vector<std::size_t> room = fair_shares(claims, application_bytes_);
    std::size_t dropped = 0;
    for (std::size_t at = 0; at < sampled.size(); ++at) {
        const ApplicationFigures& figures = frame.samples[at].application;
        dropped += figures.dropped +
                   sampled[at]->application().add(figures, sampled[at]->labels(), room[at], exposition_);
    }
    add_own_series(frame, dropped, std::chrono::steady_clock::now() - began);
    Body text = exposition_.flush();
    is_unfinished_ = false;
    return text;
}

void Exporter::add_own_series(const Frame& frame, std::size_t dropped, Seconds duration) {
    const auto gauge = [&](const char* name, std::string_view help) {
        return exposition_.family(name, MetricType::gauge, help);
    };
    const std::int64_t stalled = std::ranges::count(frame.samples, true, &Sample::stalled);
    gauge("pdstat_build_info", "The exporter's version.")->add({label("version", PERFDATA_VERSION)}, 1.0);
    gauge("pdstat_processes", "Processes in this scrape.")->add({}, std::int64_t{std::ssize(frame.samples)});
    gauge("pdstat_stalled_processes", "Those whose publisher has stalled.")->add({}, stalled);
    gauge("pdstat_dropped_series", "Applications' own counters that are past a limit.")
        ->add({}, static_cast<std::int64_t>(dropped));
    gauge("pdstat_scrape_duration_seconds", "The time that this scrape took to collect.")->add({}, duration);

    const auto skipped = gauge("pdstat_skipped_processes", "Processes left out of this scrape.");
    const auto skips = exposition_.family("pdstat_skips_total", MetricType::counter,
                                          "Times that a process was left out of a scrape.");
    for (const std::string_view reason : skip_words) {
        const std::int64_t count = std::ranges::count(frame.skipped, reason, skip_word);
        const std::string labels = label("reason", reason);
        skipped->add({labels}, count);
        skips->add({labels}, skips_[reason] += count);
    }
}

}  // namespace pdstat::serve
