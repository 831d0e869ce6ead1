// What the user is looking at, and what each key does to that.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "jstat_like/views/top/board.hpp"
#include "jstat_like/views/top/key.hpp"
#include "jstat_like/views/top/order.hpp"
#include "jstat_like/views/top/page.hpp"

namespace pdstat::top {

class Session {
public:
    /// Must not outlive the board.
    Session(const Board& board, Order order) : board_{&board}, order_{std::move(order)} {}

    /// A title, a body and a line of keys. Call it after each refresh, and before the first press().
    [[nodiscard]] Page render(Size size);

    void press(Key key);

    [[nodiscard]] bool is_over() const { return is_over_; }

private:
    void render_list(Page& page, std::size_t width);
    void render_detail(Page& page, std::size_t width);
    [[nodiscard]] Line footer() const;

    void type(Key key);
    void command(char letter);
    void move(Key::Kind direction);
    void open();
    [[nodiscard]] std::string& typed_text() { return opened_ ? search_ : order_.filter; }

    const Board* board_;
    Order order_;
    std::optional<std::uint64_t> selected_;  // the serial that the cursor follows, once it has been moved
    std::size_t cursor_ = 0, first_row_ = 0;
    std::optional<std::uint64_t> opened_;  // the serial whose details are shown
    std::string search_;
    std::size_t first_line_ = 0;
    std::size_t body_height_ = 1;
    bool is_typing_ = false, shows_help_ = false, is_over_ = false;
};

}  // namespace pdstat::top
