// Frames from a recording, as fast as they can be read.
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <limits>
#include <set>
#include <utility>

#include "jstat_like/common/output.hpp"
#include "jstat_like/common/vmid.hpp"
#include "jstat_like/sources/open.hpp"
#include "jstat_like/sources/pacer.hpp"
#include "jstat_like/sources/recording/continuity.hpp"
#include "jstat_like/sources/recording/span_reader.hpp"
#include "jstat_like/sources/target_word.hpp"

namespace pdstat::recording {
namespace {

using Choice = SampleFilter::Choice;

/// A signal has ended the reading.
class Interrupted : public std::exception {};

/// Gives every recorded process. A derived class can narrow the frames down.
class ReplaySource : public FrameSource {
public:
    ReplaySource(const Replay& replay, SpanReader::Options options)
        : reader_{Span::of(replay), report, with_waiting(std::move(options))} {}

    std::optional<Frame> read() final {
        auto step = next_step();
        if (step) {
            announce(*step);
        }
        return step ? std::optional{std::move(step->moment.frame)} : std::nullopt;
    }

    /// Gives a frame for each interval of the schedule, and also those on both sides of a break. A
    /// signal that ends the schedule is taken for the end of the recording.
    void play(const Schedule& schedule, const std::function<bool(const Frame&)>& use) final {
        std::int64_t left = schedule.count.value_or(std::numeric_limits<std::int64_t>::max());
        std::optional<Frame> held;  // all that has been read since a frame was last given
        const auto give = [&] {
            const std::optional<Frame> frame = std::exchange(held, std::nullopt);
            return !frame || (use(*frame) && (!counts(*frame) || --left > 0));
        };
        Seconds due{};
        while (auto step = next_step()) {
            if (schedule.ends_on_signal && !signals_) {
                signals_ = catch_ending_signals();
            }
            if (step->breaks && !give()) {
                return;
            }
            announce(*step);
            if (held) {
                absorb(step->moment.frame, std::move(*held));
            }
            held = std::move(step->moment.frame);
            // A sample is taken a little before or after its time.
            const Seconds reach = elapsed_ + step->moment.header.interval / 2;
            const bool is_last = schedule.duration && reach >= *schedule.duration;
            if (step->breaks || is_last || reach >= due) {
                due = std::max<Seconds>((step->breaks ? elapsed_ : due), elapsed_ - schedule.interval / 2) +
                      schedule.interval;
                if (!give() || is_last) {
                    return;
                }
            }
        }
        give();
    }

protected:
    struct Step {
        Moment moment;
        std::vector<std::string> remarks{};
        /// Whether no interval may reach from the frame before to this one.
        bool breaks = false;
    };

    /// Removes from the frame what the view is not to see. It is called before gaps are looked for.
    virtual void narrow(Step& /*step*/) {}
    /// Whether the view is to see the frame.
    virtual bool keeps(Step& /*step*/) { return true; }
    /// Whether the frame counts towards a schedule's count.
    [[nodiscard]] virtual bool counts(const Frame& /*frame*/) const { return true; }
    /// Completes the message "... holds no", for a span that gives no frame.
    [[nodiscard]] virtual std::string subject() const { return "samples"; }
    [[nodiscard]] const TimeSpan& times() const { return reader_.span().times; }

private:
    SpanReader::Options with_waiting(SpanReader::Options options) {
        options.before_read = [this](int input) { wait_for(input); };
        return options;
    }

    /// Waits until a pipe has bytes. Throws Interrupted after a caught signal, and OutputClosed.
    void wait_for(int input) const {
        std::array events{pollfd{.fd = STDOUT_FILENO, .events = 0, .revents = 0},
                          pollfd{.fd = signals_.get(), .events = POLLIN, .revents = 0},
                          pollfd{.fd = input, .events = POLLIN, .revents = 0}};
        ::poll(events.data(), events.size(), reader_.span().is_stream ? -1 : 0);
        if (events[0].revents != 0) {
            throw OutputClosed{};
        }
        if (events[1].revents != 0) {
            throw Interrupted{};
        }
    }

    std::optional<Step> next_step() try {
        while (auto moment = reader_.next()) {
            Step step{std::move(*moment)};
            narrow(step);
            if (auto remark = continuity_.next(step.moment)) {
                step.remarks.insert(step.remarks.begin(), std::move(*remark));
                step.breaks = true;
            }
            if (keeps(step)) {
                measure(step);
                return step;
            }
        }
        if (!before_) {
            throw reader_.span().lacks(subject());
        }
        return std::nullopt;
    } catch (const Interrupted&) {
        return std::nullopt;
    }

    void measure(Step& step) {
        const Moment& now = step.moment;
        if (before_) {
            elapsed_ += std::max<Seconds>(now.header.boot_id == before_->header.boot_id
                                              ? now.since_boot - before_->since_boot
                                              : now.frame.time - before_->frame.time,
                                          Seconds{});
        }
        step.breaks = step.breaks || !before_;
        before_ = {now.header, now.since_boot, {.time = now.frame.time}};
    }

    static void announce(const Step& step) {
        for (const std::string& remark : step.remarks) {
            report(remark);
        }
    }

    SpanReader reader_;
    perfdata::os::Descriptor signals_;  // empty while signals are not caught
    Continuity continuity_;
    std::optional<Moment> before_;
    Seconds elapsed_{};  // since the first frame
};

/// A pid or a name, as it is looked for in a recording.
class RecordedTarget {
public:
    explicit RecordedTarget(std::string_view word) : word_{word} {
        const auto vmid = parse_vmid(word);
        if (word.empty() || (vmid && !std::holds_alternative<pid_t>(*vmid))) {
            throw perfdata::Error{perfdata::Errc::invalid_argument,
                                  "in a recording, TARGET is a pid or a name from `pdstat ps --from`"};
        }
        pid_ = vmid ? std::get<pid_t>(*vmid) : 0;
    }

    [[nodiscard]] NameMatch match(const Sample& sample) const {
        if (pid_ != 0) {
            return sample.key.pid == pid_ ? NameMatch::whole : NameMatch::none;
        }
        return match_name(sample, word_);
    }

    [[nodiscard]] std::string text() const {
        return pid_ != 0 ? message_name(pid_) : fmt::format("a process named {}", word_);
    }

private:
    std::string word_;
    pid_t pid_ = 0;
};

/// Follows one process until it ends, and then the next that has the pid or the name.
class TargetReplay final : public ReplaySource {
public:
    TargetReplay(const RecordedTarget& target, const Replay& replay, bool is_only_for_pauses)
        : ReplaySource{replay,
                       {.filter = SampleFilter{[target](const Sample& sample) {
                            return target.match(sample) != NameMatch::none ? Choice::all : Choice::none;
                        }},
                        .reads_past_end = is_only_for_pauses}},
          target_{target} {}

private:
    void narrow(Step& step) override {
        Frame& frame = step.moment.frame;
        std::erase_if(frame.skipped, [this](const Skipped& one) { return !key_ || one.pid != key_->pid; });
        keep_best(frame);
        if (frame.samples.empty()) {
            return;
        }
        Sample& sample = frame.samples.front();
        if (key_ != sample.key) {
            step.breaks = true;
            if (has_followed_) {
                successor_ = fmt::format("from {} on, this is another process: pid {}, {}",
                                         date_and_time_text(frame.time), sample.key.pid,
                                         sample.description.service_name);
            }
        }
        if (sample.pauses) {
            keep_within_span(*sample.pauses);
        }
    }

    void keep_within_span(std::vector<Pause>& pauses) const {
        std::erase_if(pauses, [this](const Pause& pause) {
            return pause.end.value < times().since || pause.end.value > times().until;
        });
    }

    /// Leaves the sample of the process that is followed, or else of the one that fits the word best.
    void keep_best(Frame& frame) const {
        const auto rank = [this](const Sample& sample) {
            return std::pair{target_.match(sample), sample.key == key_};
        };
        if (!frame.skipped.empty()) {
            std::erase_if(frame.samples, [this](const Sample& sample) { return sample.key != key_; });
        }
        if (frame.samples.size() <= 1) {
            return;
        }
        const auto best = rank(*std::ranges::max_element(frame.samples, {}, rank));
        std::erase_if(frame.samples, [&](const Sample& sample) { return rank(sample) != best; });
        if (frame.samples.size() > 1) {
            std::string list;
            for (const Sample& sample : frame.samples) {
                list += fmt::format("{}{} {}", list.empty() ? "" : ", ", sample.key.pid,
                                    sample.description.service_name);
            }
            throw perfdata::Error{perfdata::Errc::invalid_argument,
                                  fmt::format("{} is ambiguous at {}; give one of these pids: {}",
                                              target_.text(), date_and_time_text(frame.time), list)};
        }
    }

    bool keeps(Step& step) override {
        Frame& frame = step.moment.frame;
        for (Ended& ended : frame.ended) {
            keep_within_span(ended.pauses);
            step.remarks.push_back(fmt::format("{}: not recorded from {} on{}", message_name(ended.key.pid),
                                               date_and_time_text(frame.time), oom_remark(ended.oom_killed)));
            step.breaks = true;
            key_.reset();
        }
        const bool is_skipped = !frame.skipped.empty() && key_;
        if (!std::exchange(was_skipped_, is_skipped) && is_skipped) {
            step.remarks.push_back(fmt::format("{} at {}: {}", message_name(frame.skipped.front().pid),
                                               date_and_time_text(frame.time),
                                               frame.skipped.front().message));
            step.breaks = true;
        }
        if (!successor_.empty()) {
            step.remarks.push_back(std::exchange(successor_, ""));
        }
        if (!frame.samples.empty()) {
            key_ = frame.samples.front().key;
            has_followed_ = true;
        }
        return !frame.samples.empty() || (has_followed_ && step.breaks);
    }

    [[nodiscard]] bool counts(const Frame& frame) const override { return !frame.samples.empty(); }
    [[nodiscard]] std::string subject() const override { return "sample of " + target_.text(); }

    RecordedTarget target_;
    std::optional<ProcessKey> key_;
    std::string successor_;
    bool has_followed_ = false, was_skipped_ = false;
};

/// Gives each process once.
class Census final : public FrameSource {
public:
    explicit Census(const Replay& replay)
        : reader_{Span::of(replay),
                  report,
                  {.filter = SampleFilter{[](const Sample& /*sample*/) { return Choice::first_only; }}}} {}

    std::optional<Frame> read() override {
        while (auto moment = reader_.next()) {
            has_moments_ = true;
            Frame& frame = moment->frame;
            std::erase_if(frame.samples, [this](const Sample& sample) {
                return !is_new(sample.key, sample.description.name);
            });
            std::erase_if(frame.skipped,
                          [this](const Skipped& one) { return !is_new({.pid = one.pid}, ""); });
            if (!frame.samples.empty() || !frame.skipped.empty()) {
                return std::move(frame);
            }
        }
        if (!has_moments_) {
            throw reader_.span().lacks("samples");
        }
        return std::nullopt;
    }

private:
    bool is_new(const ProcessKey& key, const std::string& name) {
        if (seen_.size() >= most_items_in_moment) {
            seen_.clear();
        }
        return seen_.emplace(key, std::hash<std::string>{}(name)).second;
    }

    SpanReader reader_;
    std::set<std::pair<ProcessKey, std::size_t>> seen_;
    bool has_moments_ = false;
};

}  // namespace
}  // namespace pdstat::recording

namespace pdstat {

std::unique_ptr<FrameSource> open_target(std::string_view word, const Wanted& wanted, const Replay& replay) {
    if (!replay.is_given()) {
        return open_target(word, wanted);
    }
    return std::make_unique<recording::TargetReplay>(recording::RecordedTarget{word}, replay,
                                                     wanted.pauses && !wanted.cpu && !wanted.memory);
}

std::unique_ptr<FrameSource> open_recorded_host(const Replay& replay) {
    return std::make_unique<recording::ReplaySource>(replay, recording::SpanReader::Options{});
}

std::unique_ptr<FrameSource> open_recorded_census(const Replay& replay) {
    return std::make_unique<recording::Census>(replay);
}

}  // namespace pdstat
