// The screen and the keyboard, through ncurses.
#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "jstat_like/views/top/key.hpp"
#include "jstat_like/views/top/styled_text.hpp"

namespace pdstat::top {

/// Takes over the terminal for its lifetime, and gives it back on a fatal signal too. One at a time.
class Terminal {
public:
    /// Whether standard input and output are a terminal that can show a full screen.
    [[nodiscard]] static bool is_available();

    /// Throws Error.
    Terminal();
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;
    ~Terminal();

    [[nodiscard]] Size size() const;

    /// Shows as much of the text as fits.
    void draw(const Lines& lines) const;

    /// Nothing if the time ran out, or the key means nothing to us.
    [[nodiscard]] std::optional<Key> read_key(std::chrono::milliseconds patience) const;

private:
    struct Screen;
    std::unique_ptr<Screen> screen_;
};

}  // namespace pdstat::top
