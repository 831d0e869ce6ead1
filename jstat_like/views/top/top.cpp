#include "jstat_like/views/top/top.hpp"

#include <perfdata/error.hpp>

#include <thread>

#include "jstat_like/common/output.hpp"
#include "jstat_like/common/schedule.hpp"
#include "jstat_like/views/top/board.hpp"
#include "jstat_like/views/top/list_view.hpp"
#include "jstat_like/views/top/session.hpp"
#include "jstat_like/views/top/terminal.hpp"

namespace pdstat::top {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

void print_once(const Order& order, std::optional<std::chrono::nanoseconds> interval) {
    Board board;
    board.refresh();
    if (interval) {
        std::this_thread::sleep_for(*interval);
        board.refresh();
    }
    print(plain_table(board, order));
    for (const auto& skipped : board.skipped()) {
        report(skipped_message(skipped));
    }
}

void interact(const Order& order, std::chrono::nanoseconds interval) {
    Board board;
    Session session{board, order};
    const Terminal terminal;
    for (auto due = Clock::now(); !session.is_over();) {
        if (const auto now = Clock::now(); now >= due) {
            board.refresh();
            due = now + interval - (now - due) % interval;
        }
        terminal.draw(session.render(terminal.size()));
        if (const auto key =
                terminal.read_key(std::chrono::ceil<std::chrono::milliseconds>(due - Clock::now()))) {
            session.press(*key);
        }
    }
}

}  // namespace

void run(const Options& options) {
    const Order order{.column = column_named(options.sort), .filter = options.filter};
    const auto interval =
        options.interval.empty() ? std::nullopt : std::optional{parse_interval(options.interval)};
    if (interval && *interval < 50ms) {
        throw perfdata::Error{perfdata::Errc::invalid_argument,
                              "the interval must be at least 50ms; write seconds as in 2s"};
    }
    adopt_locale();
    if (Terminal::is_available()) {
        interact(order, interval.value_or(1s));
    } else {
        print_once(order, interval);
    }
}

}  // namespace pdstat::top
