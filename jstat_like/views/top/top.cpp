#include "jstat_like/views/top/top.hpp"

#include <fmt/format.h>
#include <perfdata/error.hpp>

#include <algorithm>
#include <span>

#include "jstat_like/common/grid.hpp"
#include "jstat_like/common/schedule.hpp"
#include "jstat_like/sources/open.hpp"
#include "jstat_like/views/top/elsewhere.hpp"
#include "jstat_like/views/top/plain_table.hpp"
#include "jstat_like/views/top/process_list.hpp"
#include "jstat_like/views/top/session.hpp"
#include "jstat_like/views/top/terminal.hpp"

namespace pdstat::top {
namespace {

using namespace std::chrono_literals;
using Clock = FrameSource::Clock;
using Interval = std::optional<std::chrono::nanoseconds>;

/// Whether the word is a number, with at most two letters after it.
bool looks_like_interval(std::string_view word) {
    const std::size_t number = std::min(word.find_first_not_of("+-.0123456789"), word.size());
    return number > 0 && word.size() - number <= 2;
}

/// Takes the INTERVAL, if there is one, off the end of the words.
Interval take_interval(std::span<const std::string>& words) {
    if (words.empty() || (words.size() == 1 && !looks_like_interval(words.back()))) {
        return std::nullopt;
    }
    const auto interval = parse_interval(words.back());
    if (interval < 50ms) {
        throw perfdata::Error{
            perfdata::Errc::invalid_argument,
            "the interval must be at least 50ms; write seconds as in 2s, and a pid after --filter"};
    }
    words = words.first(words.size() - 1);
    return interval;
}

void print_once(FrameSource& source, const Order& order, Interval interval, RowFormat format) {
    ProcessList processes;
    source.play({.interval = interval.value_or(0s), .count = interval ? 2 : 1}, [&](const Frame& frame) {
        processes.update(frame);
        return true;
    });
    print_list(processes, order, format);
}

/// Follows the source until a key is pressed or the next frame is due.
std::optional<Key> wait_for_key(const Terminal& terminal, FrameSource& source, Clock::time_point frame_due) {
    std::optional<Key> key;
    do {
        const auto until = std::min(frame_due, source.follow());
        key = terminal.read_key(std::chrono::ceil<std::chrono::milliseconds>(until - Clock::now()));
    } while (!key && Clock::now() < frame_due);
    return key;
}

void interact(FrameSource& source, const Order& order, std::chrono::nanoseconds interval) {
    ProcessList processes;
    Session session{processes, order};
    const Terminal terminal;
    const Grid grid{Clock::now(), interval};
    for (auto due = grid.first; !session.is_over();) {
        if (const auto now = Clock::now(); now >= due) {
            if (auto frame = source.read()) {
                processes.update(std::move(*frame));
            }
            due = grid.after(now);
        }
        terminal.draw(session.render(terminal.size()));
        if (const auto key = wait_for_key(terminal, source, due)) {
            session.press(*key);
        }
    }
}

}  // namespace

void run(const Options& options) {
    std::span words{options.words};
    const Interval interval = take_interval(words);
    if (!words.empty() && !options.filter.empty()) {
        throw perfdata::Error{perfdata::Errc::invalid_argument,
                              fmt::format("give either {} or --filter, not both", words.front())};
    }
    const Order order{.column = column_named(options.sort),
                      .filter = words.empty() ? options.filter : words.front()};
    adopt_locale();
    if (options.replay.is_given() || !options.hosts.empty()) {
        if (options.format == RowFormat::table && interact_elsewhere(options, order, interval)) {
            return;
        }
        if (options.hosts.empty()) {
            print_once(*open_recorded_host(options.replay), order, interval, options.format);
        } else {
            print_hosts_once(options, order, interval);
        }
        return;
    }
    const bool is_interactive = options.format == RowFormat::table && Terminal::is_available();
    const auto source = open_host({.cpu = true,
                                   .memory = true,
                                   .pauses = is_interactive || interval.has_value(),
                                   .raw_counters = is_interactive});
    if (is_interactive) {
        interact(*source, order, interval.value_or(1s));
    } else {
        print_once(*source, order, interval, options.format);
    }
}

}  // namespace pdstat::top
