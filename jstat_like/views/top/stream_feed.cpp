// A pipe, or other machines, shown as their frames arrive.
#include <fmt/format.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "jstat_like/sources/recording/streams.hpp"
#include "jstat_like/views/figure_text.hpp"
#include "jstat_like/views/top/feed.hpp"

namespace pdstat::top {
namespace {

using recording::Streams;

class StreamFeed final : public Feed {
public:
    template <typename Origin>
    StreamFeed(const Origin& origin, std::chrono::nanoseconds interval, ProcessList& processes)
        : streams_{origin, interval},
          processes_{&processes},
          reconnects_{!std::is_same_v<Origin, recording::Span>} {}

    bool update() override {
        bool has_changed = false;
        // A stream that never rests must leave time for the keys.
        for (int taken = 0; taken < 4; ++taken) {
            if (auto frame = streams_.take()) {
                processes_->update(std::move(*frame));
                has_changed = true;
            }
        }
        return has_changed;
    }

    [[nodiscard]] Lines banner() const override {
        constexpr std::size_t most_lines = 5;
        Lines lines(1);
        for (const Streams::State& state : streams_.states()) {
            lines.front().push_back({displayable(state.name) + " ", Style::accent});
            if (reconnects_ && !state.trouble.empty()) {
                lines.front().push_back({"lost   ", Style::bad});
            } else {
                lines.front().push_back({state.frames > 0 ? clock_text(state.time) + "   " : "waiting   "});
            }
            if (!state.trouble.empty()) {
                lines.push_back({{displayable(fmt::format("{}{}: {}", state.name,
                                                          reconnects_ ? " is lost, and is tried again" : "",
                                                          state.trouble)),
                                  Style::warning}});
            }
            if (!state.remark.empty()) {
                lines.push_back({{displayable(state.remark), Style::faint}});
            }
        }
        lines.resize(std::min(lines.size(), most_lines));
        return lines;
    }

private:
    Streams streams_;
    ProcessList* processes_;
    bool reconnects_;
};

}  // namespace

std::unique_ptr<Feed> open_pipe_feed(const recording::Span& span, std::chrono::nanoseconds interval,
                                     ProcessList& processes) {
    return std::make_unique<StreamFeed>(span, interval, processes);
}

std::unique_ptr<Feed> open_hosts_feed(const std::vector<std::string>& hosts,
                                      std::chrono::nanoseconds interval, ProcessList& processes) {
    return std::make_unique<StreamFeed>(hosts, interval, processes);
}

std::vector<std::string> read_hosts_once(const std::vector<std::string>& hosts,
                                         std::optional<std::chrono::nanoseconds> interval,
                                         ProcessList& processes) {
    const std::size_t wanted = interval ? 2 : 1;
    Streams streams{hosts, interval.value_or(std::chrono::seconds{1})};
    const auto is_awaited = [&](const Streams::State& state) {
        return state.frames < wanted && state.trouble.empty();
    };
    while (std::ranges::any_of(streams.states(), is_awaited)) {
        if (auto frame = streams.take(wanted)) {
            processes.update(std::move(*frame));
        } else {
            std::this_thread::sleep_for(std::chrono::milliseconds{10});
        }
    }
    std::vector<std::string> messages;
    for (const Streams::State& state : streams.states()) {
        if (state.frames < wanted) {
            messages.push_back(fmt::format("{}: {}", state.name, state.trouble));
        }
    }
    return messages;
}

}  // namespace pdstat::top
