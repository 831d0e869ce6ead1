#include "jstat_like/views/top/builtin_terminfo.hpp"

#include <curses.h>
#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <vector>

// After all else, because it defines words such as `lines` as macros.
#include <term.h>

namespace pdstat::top {
namespace {

using Capabilities = std::initializer_list<std::pair<std::string_view, std::string_view>>;

/// As 16-bit little-endian numbers, in hex.
std::string hex_numbers(const std::vector<int>& numbers) {
    std::string hex;
    for (const int number : numbers) {
        hex += fmt::format("{:02x}{:02x}", number & 0xFF, number >> 8 & 0xFF);
    }
    return hex;
}

std::string hex_bytes(std::string_view bytes) {
    std::string hex;
    for (const char byte : bytes) {
        hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    }
    return hex;
}

/// Sets a capability in its place, which is that of its name in one of ncurses's lists.
void put(std::vector<int>& table, const char* const* names, std::string_view name, int value) {
    std::size_t at = 0;
    while (names[at] != name) {
        ++at;
    }
    constexpr int absent = -1;
    table.resize(std::max(table.size(), at + 1), absent);
    table[at] = value;
}

}  // namespace

// The compiled format is that of term(5).
std::string builtin_terminfo() {
    std::vector<int> numbers;
    put(numbers, numnames, "colors", 8);
    put(numbers, numnames, "pairs", 64);

    std::vector<int> offsets;
    std::string strings;
    for (const auto& [name, sequence] : Capabilities{{"clear", "\033[H\033[2J"},
                                                     {"cup", "\033[%i%p1%d;%p2%dH"},
                                                     {"el", "\033[K"},
                                                     {"smcup", "\033[?1049h\033[?7l"},
                                                     {"rmcup", "\033[?7h\033[?1049l"},
                                                     {"civis", "\033[?25l"},
                                                     {"cnorm", "\033[?25h"},
                                                     {"sgr0", "\033[m"},
                                                     {"bold", "\033[1m"},
                                                     {"dim", "\033[2m"},
                                                     {"smul", "\033[4m"},
                                                     {"rev", "\033[7m"},
                                                     {"setaf", "\033[3%p1%dm"},
                                                     {"setab", "\033[4%p1%dm"},
                                                     {"op", "\033[39;49m"},
                                                     {"kcuu1", "\033[A"},
                                                     {"kcud1", "\033[B"},
                                                     {"kcuf1", "\033[C"},
                                                     {"kcub1", "\033[D"},
                                                     {"kpp", "\033[5~"},
                                                     {"knp", "\033[6~"},
                                                     {"khome", "\033[H"},
                                                     {"kend", "\033[F"},
                                                     {"kf1", "\033OP"}}) {
        put(offsets, strnames, name, static_cast<int>(strings.size()));
        strings.append(sequence).push_back('\0');
    }

    constexpr std::string_view name = builtin_terminal;
    static_assert(name.size() % 2 == 1, "with its NUL it must end on an even offset");
    constexpr int magic = 0432;
    const std::vector header{magic,
                             static_cast<int>(name.size() + 1),
                             0,
                             static_cast<int>(numbers.size()),
                             static_cast<int>(offsets.size()),
                             static_cast<int>(strings.size())};
    return fmt::format("hex:{}{}00{}{}{}", hex_numbers(header), hex_bytes(name), hex_numbers(numbers),
                       hex_numbers(offsets), hex_bytes(strings));
}

}  // namespace pdstat::top
