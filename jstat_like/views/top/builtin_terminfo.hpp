// A description of the terminal for where there is no terminfo database, as in most containers.
#pragma once

#include <string>

namespace pdstat::top {

inline constexpr const char* builtin_terminal = "pdstat-ansi";

/// The value of `TERMINFO` that makes ncurses know builtin_terminal: the part of xterm that all emulate.
[[nodiscard]] std::string builtin_terminfo();

}  // namespace pdstat::top
