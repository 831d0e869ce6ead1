#include "jstat_like/views/top/elsewhere.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <ranges>

#include "jstat_like/views/top/feed.hpp"
#include "jstat_like/views/top/plain_table.hpp"
#include "jstat_like/views/top/session.hpp"
#include "jstat_like/views/top/terminal.hpp"

namespace pdstat::top {
namespace {

/// Moves the recording to another descriptor, and puts the terminal in its place, for the keys. Returns that
/// descriptor, or -1 if there is no terminal and nothing has changed.
int swap_in_terminal() {
    const auto terminal = perfdata::os::open_at(AT_FDCWD, "/dev/tty", O_RDWR);
    perfdata::os::Descriptor recording{::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)};
    if (terminal.get() < 0 || recording.get() < 0) {
        return -1;
    }
    if (::dup2(terminal.get(), STDIN_FILENO) >= 0 && Terminal::is_available()) {
        return recording.release();
    }
    ::dup2(recording.get(), STDIN_FILENO);
    return -1;
}

/// Nothing if there is no terminal.
std::unique_ptr<Feed> open_feed(const Options& options, std::optional<std::chrono::nanoseconds> interval,
                                ProcessList& processes) {
    if (!options.hosts.empty()) {
        return Terminal::is_available()
                   ? open_hosts_feed(options.hosts, interval.value_or(std::chrono::seconds{1}), processes)
                   : nullptr;
    }
    recording::Span span = recording::Span::of(options.replay);
    if (options.replay.from == "-") {
        span.input = swap_in_terminal();
    }
    if (!Terminal::is_available()) {
        return nullptr;
    }
    const std::chrono::nanoseconds step = interval.value_or(std::chrono::seconds{0});
    return span.is_stream ? open_pipe_feed(span, step, processes)
                          : open_player(options.replay, step, processes);
}

Lines render_with_banner(Session& session, const Feed& feed, Size size) {
    Lines lines = feed.banner();
    size.height -= std::min(size.height, lines.size());
    lines.append_range(session.render(size) | std::views::as_rvalue);
    return lines;
}

}  // namespace

bool interact_elsewhere(const Options& options, const Order& order,
                        std::optional<std::chrono::nanoseconds> interval) {
    ProcessList processes;
    const auto feed = open_feed(options, interval, processes);
    if (!feed) {
        return false;
    }
    Session session{processes, order};
    const Terminal terminal;
    while (!session.is_over()) {
        terminal.draw(render_with_banner(session, *feed, terminal.size()));
        std::optional<Key> key;
        do {
            key = terminal.read_key(std::chrono::milliseconds{40});
        } while (!key && !feed->update());
        if (key && (session.takes_any_key() || !feed->press(*key))) {
            session.press(*key);
        }
    }
    return true;
}

void print_hosts_once(const Options& options, const Order& order,
                      std::optional<std::chrono::nanoseconds> interval) {
    ProcessList processes;
    const std::vector<std::string> failures = read_hosts_once(options.hosts, interval, processes);
    print_list(processes, order, options.format);
    if (!failures.empty()) {
        throw perfdata::Error{perfdata::Errc::system, fmt::format("{}", fmt::join(failures, "; "))};
    }
}

}  // namespace pdstat::top
