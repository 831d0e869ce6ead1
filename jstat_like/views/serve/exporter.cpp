#include "jstat_like/views/serve/exporter.hpp"

#include <algorithm>
#include <ranges>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "jstat_like/analysis/fair_share.hpp"

namespace pdstat::serve {
namespace {

/// The values of the label `reason`.
constexpr auto skip_words = std::to_array<std::pair<SkipReason, std::string_view>>({
    {SkipReason::permission, "permission"},
    {SkipReason::damaged, "damaged"},
    {SkipReason::too_large, "too_large"},
    {SkipReason::vanished, "vanished"},
    {SkipReason::unsupported, "unsupported"},
    {SkipReason::unreadable, "unreadable"},
});

SkipReason labelled_reason(const Skipped& skipped) {
    return skipped.reason == SkipReason::hanging ? SkipReason::unreadable : skipped.reason;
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

void Exporter::begin() {
    began_ = std::chrono::steady_clock::now();
    if (!sampled_.empty()) {
        sampled_.clear();
        std::ignore = exposition_.flush();
    }
}

void Exporter::add(Sample sample) {
    ProcessSeries& process = processes_[sample.key];
    sampled_.push_back({&process, std::move(sample.application), sample.stalled});
    process.add(sample, metric_sets_.at(std::to_underlying(sample.description.platform)));
}

Body Exporter::finish(const Frame& frame) {
    add_own_series(frame, add_application_series());
    Body text = exposition_.flush();
    sampled_.clear();
    for (const Ended& ended : frame.ended) {
        processes_.erase(ended.key);
    }
    return text;
}

std::size_t Exporter::add_application_series() {
    std::vector<Claim> claims;
    claims.reserve(sampled_.size());
    for (const auto& [process, application, stalled] : sampled_) {
        claims.push_back({process->user(), ApplicationSeries::bytes_needed(application, process->labels())});
    }
    const std::vector<std::size_t> room = fair_shares(claims, application_bytes_);
    std::size_t dropped = 0;
    for (const auto& [sampled, bytes] : std::views::zip(sampled_, room)) {
        const auto& [process, application, stalled] = sampled;
        dropped += application.dropped +
                   process->application().add(application, process->labels(), bytes, exposition_);
    }
    return dropped;
}

void Exporter::add_own_series(const Frame& frame, std::size_t dropped) {
    const Seconds duration = std::chrono::steady_clock::now() - began_;
    const auto gauge = [&](const char* name, std::string_view help) {
        return exposition_.family(name, MetricType::gauge, help);
    };
    const std::int64_t stalled = std::ranges::count(sampled_, true, &Sampled::stalled);
    gauge("pdstat_build_info", "The exporter's version.")->add({label("version", PERFDATA_VERSION)}, 1.0);
    gauge("pdstat_processes", "Processes in this scrape.")->add({}, std::int64_t{std::ssize(sampled_)});
    gauge("pdstat_stalled_processes", "Those whose publisher has stalled.")->add({}, stalled);
    gauge("pdstat_dropped_series", "Applications' own counters that are past a limit.")
        ->add({}, static_cast<std::int64_t>(dropped));
    gauge("pdstat_scrape_duration_seconds", "The time that this scrape took to collect.")->add({}, duration);

    const auto skipped = gauge("pdstat_skipped_processes", "Processes left out of this scrape.");
    const auto skips = exposition_.family("pdstat_skips_total", MetricType::counter,
                                          "Times that a process was left out of a scrape.");
    for (const auto& [reason, word] : skip_words) {
        const std::int64_t count = std::ranges::count(frame.skipped, reason, labelled_reason);
        const std::string labels = label("reason", word);
        skipped->add({labels}, count);
        skips->add({labels}, skips_[reason] += count);
    }
}

}  // namespace pdstat::serve
