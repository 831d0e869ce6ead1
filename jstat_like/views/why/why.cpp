#include "jstat_like/views/why/why.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <perfdata/error.hpp>

#include <cerrno>
#include <charconv>
#include <deque>
#include <map>
#include <utility>

#include "jstat_like/analysis/thresholds.hpp"
#include "jstat_like/common/output.hpp"
#include "jstat_like/sources/open.hpp"
#include "jstat_like/views/why/page.hpp"
#include "jstat_like/views/why/report.hpp"
#include "perfdata/os/file.hpp"
#include "perfdata/os/text.hpp"

namespace pdstat {
namespace why {
namespace {

constexpr std::chrono::seconds default_watch{10};
/// A whole number of the periods in which the kernel hands out a CPU quota.
constexpr std::chrono::milliseconds sample_period{500};
/// A page shows at most this many processes, the latest ones.
constexpr std::size_t most_sections = 8;

/// A line on standard error that is rewritten during the watch and erased after it, if that is a terminal.
class Progress {
public:
    explicit Progress(std::optional<Seconds> length)
        : length_{::isatty(STDERR_FILENO) != 0 ? length : std::nullopt} {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { erase(); }

    void show() const {
        const Seconds passed = std::chrono::steady_clock::now() - began_;
        // The cursor goes back to the start, so that a warning overwrites the line.
        write(
            fmt::format("Watching: {:.0f} of {:.0f} s\r", passed.count(), length_.value_or(passed).count()));
    }
    void erase() const { write("\x1b[K"); }

private:
    void write(std::string_view text) const { std::ignore = length_ && write_all(STDERR_FILENO, text); }

    std::optional<Seconds> length_;
    std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

void write_page_file(const std::string& path, int flags, std::string_view text) {
    const perfdata::os::Descriptor file{::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666)};
    if (!file || !write_all(file.get(), text)) {
        throw perfdata::Error{perfdata::Errc::system,
                              fmt::format("cannot write {}: {}", path, perfdata::os::describe_error(errno))};
    }
}

/// Gathers each process's samples, and reports on the process when it ends or the watch does.
class Inquiry {
public:
    Inquiry(const WhyOptions& options, double gc_target, const Progress& progress)
        : options_{&options}, gc_target_{gc_target}, progress_{&progress} {}

    void add(const Frame& frame) {
        for (const Ended& ended : frame.ended) {
            if (const auto found = open_.find(ended.key); found != open_.end()) {
                found->second.end(ended);
                conclude(open_.extract(found).mapped());
            }
        }
        for (const Sample& sample : frame.samples) {
            if (sample.key.pid == 0) {
                throw perfdata::Error{
                    perfdata::Errc::invalid_argument,
                    "a file shows one moment, and too little to judge; name a running process"};
            }
            open_[sample.key].add(sample);
        }
    }

    void finish() {
        for (const auto& [key, observation] : open_) {
            conclude(observation);
        }
        if (!options_->html.empty()) {
            write_page_file(options_->html, O_TRUNC, page_of({sections_.begin(), sections_.end()}));
        }
    }

private:
    void conclude(const Observation& observation) {
        const Diagnosis diagnosis = diagnose(observation, gc_target_);
        progress_->erase();
        print(options_->stream.format == RowFormat::json
                  ? json_report(observation, diagnosis)
                  : (std::exchange(has_printed_, true) ? "\n" : "") + text_report(observation, diagnosis));
        if (!options_->html.empty()) {
            sections_.push_back(section_of(observation, diagnosis));
        }
        if (sections_.size() > most_sections) {
            sections_.pop_front();
        }
    }

    const WhyOptions* options_;
    double gc_target_;
    const Progress* progress_;
    std::map<ProcessKey, Observation> open_;
    std::deque<std::string> sections_;
    bool has_printed_ = false;
};

}  // namespace
}  // namespace why

double parse_gc_target(std::string_view word) {
    double number = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
    const std::string_view rest{end, word.end()};
    const bool is_percentage = rest == "%" || rest == " %";
    const double share = is_percentage || number >= 1 ? number / 100 : number;
    if (error != std::errc{} || !(is_percentage || rest.empty()) || !(share > 0) || !(share < 1)) {
        throw perfdata::Error{
            perfdata::Errc::invalid_argument,
            fmt::format("--gc-target takes a share between 0% and 100%, such as 5% or 0.05, and not {}",
                        word)};
    }
    return share;
}

void show_why(const WhyOptions& options) {
    const double gc_target =
        options.gc_target.empty() ? threshold::default_gc_target : parse_gc_target(options.gc_target);
    const bool is_live = !options.stream.replay.is_given();
    Schedule schedule{.count = std::nullopt, .ends_on_signal = true};
    if (is_live) {
        schedule.interval = why::sample_period;
        schedule.duration = why::default_watch;
    }
    if (!options.stream.duration.empty()) {
        schedule.duration = parse_duration(options.stream.duration);
    }
    const auto source = open_target(options.stream.target, {.cpu = true, .memory = true, .pauses = true},
                                    options.stream.replay);
    if (!options.html.empty()) {
        // Writing nothing finds a bad path before the watch starts, and keeps an earlier page until it ends.
        why::write_page_file(options.html, 0, "");
    }
    const why::Progress progress{is_live ? schedule.duration : std::nullopt};
    why::Inquiry inquiry{options, gc_target, progress};
    source->play(schedule, [&](const Frame& frame) {
        inquiry.add(frame);
        progress.show();
        return true;
    });
    inquiry.finish();
}

}  // namespace pdstat
