#include "jstat_like/sources/recording/streams.hpp"

#include <fmt/format.h>
#include <sys/socket.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <ranges>
#include <set>
#include <thread>
#include <utility>

#include "jstat_like/common/vmid.hpp"
#include "jstat_like/sources/recording/continuity.hpp"
#include "jstat_like/sources/recording/ssh.hpp"
#include "perfdata/os/signals.hpp"

namespace pdstat::recording {

/// What a stream's reading thread shares with the thread that calls take(). Each holds a reference, so the
/// reading thread may outlive the Streams.
class Streams::Link {
public:
    using Clock = std::chrono::steady_clock;

    Link(std::string host, std::chrono::nanoseconds interval) : host_{std::move(host)}, interval_{interval} {}

    template <typename Work>
    static std::shared_ptr<Link> start(std::string host, std::chrono::nanoseconds interval, Work work) {
        auto link = std::make_shared<Link>(std::move(host), interval);
        const perfdata::os::SignalsBlocked blocked;
        std::thread{[link, work = std::move(work)] { work(*link); }}.detach();
        return link;
    }

    void follow_host() {
        constexpr std::chrono::seconds first_wait{1};
        constexpr std::chrono::seconds longest_wait{30};
        for (std::chrono::seconds wait = first_wait;; wait = std::min(2 * wait, longest_wait)) {
            std::string trouble = read_connection();
            std::unique_lock lock{mutex_};
            wait = trouble_.empty() ? first_wait : wait;
            trouble_ = std::move(trouble);
            frames_.clear();
            was_lost_ = true;
            changed_.notify_all();
            if (changed_.wait_for(lock, wait, [this] { return is_closed_; })) {
                return;
            }
        }
    }

    void follow_pipe(const Span& span) {
        std::string trouble = "it has ended";
        std::optional<Frame> held;
        try {
            SpanReader reader{span, remarker(), {}};
            std::optional<std::chrono::nanoseconds> given_at;
            while (auto moment = reader.next()) {
                prepare(*moment);
                absorb(moment->frame, std::move(held).value_or(Frame{}));
                held = std::move(moment->frame);
                if (!given_at ||
                    std::chrono::abs(moment->since_boot - *given_at) + moment->header.interval / 2 >=
                        interval_) {
                    given_at = moment->since_boot;
                    give(std::exchange(held, std::nullopt).value_or(Frame{}));
                }
            }
        } catch (const std::exception& error) {
            trouble = error.what();
        }
        if (held) {
            give(std::move(*held));
        }
        const std::scoped_lock lock{mutex_};
        trouble_ = std::move(trouble);
    }

    /// Brings `state` and `latest` up to date. False if there is no news.
    bool take(State& state, Frame& latest) {
        const std::scoped_lock lock{mutex_};
        if (socket_ && Clock::now() > deadline_) {
            has_timed_out_ = true;
            ::shutdown(socket_.get(), SHUT_RDWR);
        }
        state.remark = remark_;
        const bool has_changed = std::exchange(state.trouble, trouble_) != trouble_;
        if (std::exchange(was_lost_, false)) {
            // Its processes start afresh when it is back.
            for (const Sample& sample : std::exchange(latest, {}).samples) {
                latest.ended.push_back({sample.key});
            }
            return true;
        }
        if (!frames_.empty()) {
            latest = std::move(frames_.front());
            frames_.pop_front();
            ++state.frames;
            state.time = latest.time;
            return true;
        }
        return has_changed;
    }

    /// Waits a little for ssh to be ended.
    void close() {
        std::unique_lock lock{mutex_};
        is_closed_ = true;
        changed_.notify_all();
        if (socket_) {
            ::shutdown(socket_.get(), SHUT_RDWR);
            changed_.wait_for(lock, std::chrono::milliseconds{200}, [this] { return !socket_; });
        }
    }

private:
    /// Returns why it ended.
    std::string read_connection() try {
        constexpr std::chrono::seconds patience_at_first{30};
        constexpr std::chrono::seconds patience{5};
        const SshRecorder ssh{host_, interval_};
        watch(ssh.output(), patience_at_first);
        MomentReader reader{{ssh.output(), host_, true}, remarker()};
        SampleFilter all;
        continuity_ = {};
        while (auto moment = reader.next()) {
            if (reader.add_samples(*moment, all)) {
                prepare(*moment);
                give(std::move(moment->frame));
                watch(ssh.output(), patience + 2 * interval_);
            }
        }
        if (watch({}, {})) {
            return "it does not answer";
        }
        const std::string words = ssh.last_words();
        return words.empty() ? "the connection has ended" : words;
    } catch (const std::exception& error) {
        watch({}, {});
        return error.what();
    }

    /// Makes take() shut the socket down unless this is called again within `patience`. With an empty
    /// socket it stops the watch, and returns whether the previous socket was shut down from this side.
    bool watch(perfdata::os::Descriptor socket, std::chrono::nanoseconds patience) {
        const std::scoped_lock lock{mutex_};
        socket_ = std::move(socket);
        deadline_ = Clock::now() + patience;
        changed_.notify_all();
        return (!socket_ && std::exchange(has_timed_out_, false)) || is_closed_;
    }

    Remark remarker() {
        return [this](std::string_view text) {
            const std::scoped_lock lock{mutex_};
            remark_ = text;
        };
    }

    void prepare(Moment& moment) {
        for (Sample& sample : moment.frame.samples) {
            sample.key.host = host_;
        }
        for (Ended& ended : moment.frame.ended) {
            ended.key.host = host_;
        }
        for (Skipped& skipped : moment.frame.skipped) {
            skipped.host = host_;
        }
        if (const auto remark = continuity_.next(moment)) {
            remarker()(host_.empty() ? *remark : fmt::format("{}: {}", host_, *remark));
        }
    }

    void give(Frame frame) {
        constexpr std::size_t most_waiting = 3;
        const std::scoped_lock lock{mutex_};
        if (frames_.size() == most_waiting) {
            absorb(frame, std::move(frames_.back()));
            frames_.pop_back();
        }
        frames_.push_back(std::move(frame));
        trouble_.clear();
    }

    std::string host_;
    std::chrono::nanoseconds interval_;
    Continuity continuity_;  // only for the stream's thread

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Frame> frames_;
    std::string trouble_, remark_;
    perfdata::os::Descriptor socket_;
    Clock::time_point deadline_;
    bool has_timed_out_ = false, was_lost_ = false, is_closed_ = false;
};

Streams::Streams(const std::vector<std::string>& hosts, std::chrono::nanoseconds interval) {
    if (const auto bad = std::ranges::find_if_not(hosts, is_host_name); bad != hosts.end()) {
        throw perfdata::Error{perfdata::Errc::invalid_argument,
                              fmt::format("'{}' is no host name; give [USER@]HOST, and put ssh's options in "
                                          "~/.ssh/config",
                                          *bad)};
    }
    for (const std::string& host : std::set(hosts.begin(), hosts.end())) {
        links_.push_back(Link::start(host, interval, [](Link& link) { link.follow_host(); }));
        states_.push_back({.name = host});
    }
    latest_.resize(links_.size());
}

Streams::Streams(Span span, std::chrono::nanoseconds interval) : states_{{.name = span.name}}, latest_(1) {
    links_.push_back(
        Link::start("", interval, [span = std::move(span)](Link& link) { link.follow_pipe(span); }));
}

Streams::~Streams() {
    for (const auto& link : links_) {
        link->close();
    }
}

std::optional<Frame> Streams::take(std::size_t most_frames) {
    Frame all;
    bool has_news = false;
    for (std::size_t at = 0; at < links_.size(); ++at) {
        has_news =
            (states_[at].frames < most_frames && links_[at]->take(states_[at], latest_[at])) || has_news;
        all.ended.append_range(std::exchange(latest_[at].ended, {}) | std::views::as_rvalue);
    }
    if (!has_news) {
        return std::nullopt;
    }
    for (const Frame& frame : latest_) {
        all.time = std::max(all.time, frame.time);
        all.samples.insert(all.samples.end(), frame.samples.begin(), frame.samples.end());
        all.skipped.insert(all.skipped.end(), frame.skipped.begin(), frame.skipped.end());
    }
    return all;
}

}  // namespace pdstat::recording
