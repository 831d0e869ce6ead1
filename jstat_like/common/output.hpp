// Standard output and standard error, unbuffered.
#pragma once

#include <exception>
#include <string>
#include <string_view>

namespace pdstat {

/// Nobody reads standard output any more. This is no failure: pdstat ends quietly.
class OutputClosed : public std::exception {};

/// Writes all of `bytes`. False on failure, with `errno` set.
[[nodiscard]] bool write_all(int fd, std::string_view bytes) noexcept;

/// Writes to standard output at once. Throws OutputClosed, or another error if the text was lost.
void print(std::string_view text);

/// Writes `pdstat: MESSAGE` to standard error, as one line whatever the message holds.
void report(std::string_view message);

[[nodiscard]] bool stdout_is_terminal() noexcept;

/// A target's text as print() should get it: printable() on a terminal, and valid_utf8() elsewhere.
[[nodiscard]] std::string for_stdout(std::string_view text);

}  // namespace pdstat
