#include "jstat_like/views/top/terminal.hpp"

#define NCURSES_NOMACROS
#include <curses.h>
#include <termios.h>
#include <unistd.h>
#include <perfdata/error.hpp>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <cstdlib>

#include "jstat_like/common/output.hpp"
#include "jstat_like/views/top/builtin_terminfo.hpp"

namespace pdstat::top {
namespace {

using Kind = Key::Kind;

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread uses the environment
std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

SCREEN* open_screen() {
    if (SCREEN* screen = ::newterm(nullptr, stdout, stdin)) {
        return screen;
    }
    ::setenv("TERMINFO", builtin_terminfo().c_str(), 1);
    return ::newterm(builtin_terminal, stdout, stdin);
}
// NOLINTEND(concurrency-mt-unsafe)

/// What a signal handler needs to put the terminal back, since it may not call ncurses.
struct Rescue {
    termios modes;
    std::array<char, 256> text;
    std::size_t length;
};
constinit Rescue rescue{};

void restore_and_die(int signal) {
    std::ignore = write_all(STDOUT_FILENO, {rescue.text.data(), rescue.length});
    ::tcsetattr(STDIN_FILENO, TCSANOW, &rescue.modes);
    std::ignore = std::raise(signal);
}

void prepare_rescue() {
    std::string text;
    for (const char* capability : {"sgr0", "op", "rmkx", "cnorm", "rmcup"}) {
        if (const char* found = ::tigetstr(capability)) {
            const std::string_view sequence = found;
            text += sequence.substr(0, sequence.find("$<"));  // a delay
        }
    }
    rescue.length = text.copy(rescue.text.data(), rescue.text.size());
}

/// Call it before starting ncurses, which installs no handler for a signal that has one.
void catch_fatal_signals() {
    ::tcgetattr(STDIN_FILENO, &rescue.modes);
    constexpr std::array harmless{SIGCHLD, SIGCONT, SIGURG, SIGWINCH, SIGTSTP, SIGTTIN, SIGTTOU};
    for (int signal = 1; signal <= SIGRTMAX; ++signal) {
        struct sigaction action{};
        ::sigaction(signal, nullptr, &action);
        if (action.sa_handler != SIG_IGN && !std::ranges::contains(harmless, signal)) {
            action.sa_handler = restore_and_die;
            action.sa_flags = static_cast<int>(SA_RESETHAND);
            ::sigaction(signal, &action, nullptr);
        }
    }
}

/// How a Style looks, with colours and without.
struct Appearance {
    short foreground, background;
    attr_t with_colour, without_colour;
};
constexpr short unchanged = -1;
constexpr auto looks = std::to_array<Appearance>({
    {unchanged, unchanged, A_NORMAL, A_NORMAL},         // plain
    {unchanged, unchanged, A_BOLD, A_BOLD},             // strong
    {unchanged, unchanged, A_DIM, A_DIM},               // faint
    {COLOR_CYAN, unchanged, A_NORMAL, A_NORMAL},        // accent
    {COLOR_GREEN, unchanged, A_NORMAL, A_NORMAL},       // good
    {COLOR_YELLOW, unchanged, A_NORMAL, A_NORMAL},      // warning
    {COLOR_RED, unchanged, A_BOLD, A_BOLD},             // bad
    {COLOR_BLACK, COLOR_GREEN, A_NORMAL, A_UNDERLINE},  // heading
    {COLOR_BLACK, COLOR_CYAN, A_NORMAL, A_REVERSE},     // sorted
    {COLOR_WHITE, COLOR_BLUE, A_BOLD, A_REVERSE},       // selected
});
static_assert(looks.size() == static_cast<std::size_t>(Style::selected) + 1);

bool start_colours() {
    if (!environment("NO_COLOR").empty() || !::has_colors() || ::start_color() != OK ||
        ::use_default_colors() != OK) {
        return false;
    }
    for (std::size_t style = 0; style < looks.size(); ++style) {
        ::init_pair(static_cast<short>(style + 1), looks.at(style).foreground, looks.at(style).background);
    }
    return true;
}

std::optional<Key> key_of(int code) {
    constexpr auto special = std::to_array<std::pair<int, Kind>>({
        {KEY_UP, Kind::up},
        {KEY_DOWN, Kind::down},
        {KEY_LEFT, Kind::left},
        {KEY_RIGHT, Kind::right},
        {KEY_PPAGE, Kind::page_up},
        {KEY_NPAGE, Kind::page_down},
        {KEY_HOME, Kind::home},
        {KEY_END, Kind::end},
        {KEY_ENTER, Kind::enter},
        {'\n', Kind::enter},
        {'\x1b', Kind::escape},
        {KEY_BACKSPACE, Kind::erase},
        {'\b', Kind::erase},
        {'\x7f', Kind::erase},
        {KEY_F(1), Kind::help},
        {KEY_RESIZE, Kind::redraw},
        {'\f', Kind::redraw},
    });
    if (const auto* found = std::ranges::find(special, code, [](const auto& key) { return key.first; });
        found != special.end()) {
        return Key{found->second};
    }
    return code >= ' ' && code <= UCHAR_MAX ? std::optional{Key{Kind::letter, static_cast<char>(code)}}
                                            : std::nullopt;
}

}  // namespace

struct Terminal::Screen {
    SCREEN* handle = nullptr;
    WINDOW* window = nullptr;
    bool has_colour = false;
};

bool Terminal::is_available() {
    return stdout_is_terminal() && ::isatty(STDIN_FILENO) != 0 && environment("TERM") != "dumb";
}

Terminal::Terminal() : screen_{std::make_unique<Screen>()} {
    catch_fatal_signals();
    screen_->handle = open_screen();
    if (screen_->handle == nullptr) {
        throw perfdata::Error{perfdata::Errc::system,
                              "cannot use this terminal; set TERM, or pipe the output to cat"};
    }
    screen_->window = stdscr;
    prepare_rescue();
    screen_->has_colour = start_colours();
    ::cbreak();
    ::noecho();
    ::curs_set(0);
    ::set_escdelay(50);
    ::keypad(screen_->window, true);
}

Terminal::~Terminal() {
    ::endwin();
    rescue.length = 0;
    ::delscreen(screen_->handle);
}

Size Terminal::size() const {
    return {.width = static_cast<std::size_t>(::getmaxx(screen_->window)),
            .height = static_cast<std::size_t>(::getmaxy(screen_->window))};
}

void Terminal::draw(const Lines& lines) const {
    const auto [width, height] = size();
    ::werase(screen_->window);
    for (std::size_t row = 0; row < std::min(height, lines.size()); ++row) {
        ::wmove(screen_->window, static_cast<int>(row), 0);
        std::size_t room = width;
        for (const StyledText& span : lines[row]) {
            const auto style = static_cast<std::size_t>(span.style);
            const Appearance& look = looks.at(style);
            ::wattr_set(screen_->window, screen_->has_colour ? look.with_colour : look.without_colour,
                        static_cast<short>(screen_->has_colour ? style + 1 : 0), nullptr);
            std::string_view rest = span.text;
            const std::string shown{take_columns(rest, room)};
            ::waddstr(screen_->window, shown.c_str());
            room = rest.empty() ? room - width_of(shown) : 0;
        }
    }
    ::wrefresh(screen_->window);
}

std::optional<Key> Terminal::read_key(std::chrono::milliseconds patience) const {
    ::wtimeout(screen_->window, static_cast<int>(std::clamp<std::int64_t>(patience.count(), 0, INT_MAX)));
    const int code = ::wgetch(screen_->window);
    if (code == '\f') {
        ::clearok(screen_->window, true);
    }
    return code == ERR && ::isatty(STDIN_FILENO) == 0 ? Key{Kind::hang_up} : key_of(code);
}

}  // namespace pdstat::top
