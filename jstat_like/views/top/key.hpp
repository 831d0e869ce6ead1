#pragma once

#include <cstdint>

namespace pdstat::top {

struct Key {
    enum class Kind : std::uint8_t {
        letter,
        up,
        down,
        left,
        right,
        page_up,
        page_down,
        home,
        end,
        enter,
        escape,
        erase,
        help,
        redraw,  ///< The window has changed size, or wants painting again.
        hang_up,
    };

    Kind kind;
    char letter = 0;  ///< One byte of what was typed.
};

}  // namespace pdstat::top
