#include "jstat_like/views/pauses/pauses.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <perfdata/error.hpp>

#include <map>
#include <utility>

#include "jstat_like/analysis/pause_summary.hpp"
#include "jstat_like/common/output.hpp"
#include "jstat_like/views/figure_text.hpp"
#include "jstat_like/views/stream.hpp"

namespace pdstat {
namespace {

/// How long a line may wait to be printed. The source looks for pauses more often while they are frequent.
constexpr std::chrono::milliseconds print_period{250};

/// More than any runtime has collectors.
constexpr std::size_t most_summaries = 64;

std::string label_of(const Pause& pause) {
    if (pause.kind == PauseKind::safepoint) {
        return "safepoint";
    }
    return pause.collector.empty() ? "gc" : pause.collector;
}

Field text_column(std::string key, std::string title, const std::string& text, std::size_t width) {
    Field result =
        column(text_field(std::move(key), text), std::move(title), text.empty() ? "-" : text, width);
    result.align_left = true;
    return result;
}

Field millis_column(std::string key, std::string title, const MaybeFigure<Seconds>& time) {
    return column(field(std::move(key), time), std::move(title),
                  time ? fmt::format("{:.3f}ms", time->value.count() * 1000) : "-", 12);
}

Field count_column(std::int64_t count) {
    return column(field("count", count), "COUNT", std::to_string(count), 0);
}

std::vector<Field> pause_row(const ProcessKey& key, const Pause& pause) {
    std::vector<Field> row = row_start(key, pause.end, clock_text(pause.end.value, true));
    row.back().least_width = 14;
    Field collector = text_column("collector", "COLLECTOR", pause.collector, 20);
    collector.text = label_of(pause);
    row.insert(row.end(), {field("kind", std::string{pause.kind == PauseKind::gc ? "gc" : "safepoint"}),
                           std::move(collector), millis_column("seconds", "LENGTH", pause.length),
                           count_column(pause.count),
                           column(field("heap_after_bytes", pause.heap_after), "HEAP",
                                  size_text(value_of(pause.heap_after)), 7),
                           text_column("cause", "CAUSE", pause.cause, 0)});
    return row;
}

class PausePrinter {
public:
    explicit PausePrinter(RowFormat format) : format_{format}, printer_{format} {}

    void add(const Sample& sample) {
        if (!sample.pauses && !sample.stalled) {
            throw perfdata::Error{
                perfdata::Errc::no_region,
                sample.key.pid == 0
                    ? "a file has no single pauses; name a running process"
                    : "this runtime does not tell its single pauses; `pdstat cpu` gives their total"};
        }
        if (sample.gc_shows_as_safepoints && !std::exchange(has_remarked_, true)) {
            report(fmt::format("{} on {} does not count all of its pauses, so those show only as safepoints",
                               sample.description.collector, sample.description.runtime));
        }
        add(sample.key, sample.pauses.value_or(std::vector<Pause>{}));
    }

    void add(const ProcessKey& key, const std::vector<Pause>& pauses) {
        std::string lines;
        for (const Pause& pause : pauses) {
            lines += printer_.lines(pause_row(key, pause));
            std::pair kind{pause.kind, label_of(pause)};
            kind.second =
                summaries_.size() < most_summaries || summaries_.contains(kind) ? kind.second : "others";
            summaries_[kind].add(pause);
        }
        print(lines);
    }

    void print_summary() const {
        std::vector<std::vector<Field>> rows;
        rows.reserve(summaries_.size());
        for (const auto& [kind, summary] : summaries_) {
            rows.push_back({text_column("", "COLLECTOR", kind.second, 0), count_column(summary.count()),
                            millis_column("", "TOTAL", summary.total()),
                            millis_column("", "MEDIAN", summary.percentile(0.5)),
                            millis_column("", "99TH", summary.percentile(0.99)),
                            millis_column("", "LONGEST", summary.longest())});
        }
        const std::string text =
            rows.empty() ? "No pauses.\n" : "\n" + RowPrinter{RowFormat::table}.lines(rows);
        if (format_ == RowFormat::table) {
            print(text);
        } else {
            std::ignore = write_all(STDERR_FILENO, text);
        }
    }

private:
    RowFormat format_;
    RowPrinter printer_;
    std::map<std::pair<PauseKind, std::string>, PauseSummary> summaries_;
    bool has_remarked_ = false;
};

}  // namespace

void show_pauses(const StreamOptions& options) {
    const Schedule schedule{
        .interval = print_period,
        .count = std::nullopt,
        .duration = options.duration.empty() ? std::nullopt : std::optional{parse_duration(options.duration)},
        .ends_on_signal = true};
    const Wanted wanted{
        .names = false, .pauses = true, .watches_for_oom = true, .limits_last = std::chrono::seconds{10}};
    PausePrinter log{options.format};
    options.open(options.target, wanted, options.replay)->play(schedule, [&](const Frame& frame) {
        for (const Ended& ended : frame.ended) {
            log.add(ended.key, ended.pauses);
        }
        for (const Sample& sample : frame.samples) {
            log.add(sample);
        }
        return true;
    });
    log.print_summary();
}

}  // namespace pdstat
