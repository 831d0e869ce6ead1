// What the user is looking at, and what each key does to that.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "jstat_like/views/top/key.hpp"
#include "jstat_like/views/top/order.hpp"
#include "jstat_like/views/top/process_list.hpp"
#include "jstat_like/views/top/styled_text.hpp"

namespace pdstat::top {

class Session {
public:
    /// Must not outlive the list.
    Session(ProcessList& processes, Order order) : processes_{&processes}, order_{std::move(order)} {}

    /// A title, a body and a line of keys. Call it after each update of the list, and before the first
    /// press().
    [[nodiscard]] Lines render(Size size);

    void press(Key key);

    [[nodiscard]] bool is_over() const { return is_over_; }
    /// Whether the next key is text, or closes the help.
    [[nodiscard]] bool takes_any_key() const { return is_typing_ || shows_help_; }

private:
    void render_list(Lines& lines, std::size_t width);
    void render_detail(Lines& lines, std::size_t width);
    [[nodiscard]] Line footer() const;

    void type(Key key);
    void command(char letter);
    void move(Key::Kind direction);
    void open();
    [[nodiscard]] std::string& typed_text() { return opened_ ? search_ : order_.filter; }

    ProcessList* processes_;
    Order order_;
    std::optional<ProcessKey> selected_;  // what the cursor follows, once it has been moved
    std::size_t cursor_ = 0, first_row_ = 0;
    std::optional<ProcessKey> opened_;  // whose details are shown
    std::string search_;
    std::size_t first_line_ = 0;
    std::size_t body_height_ = 1;
    bool is_typing_ = false, shows_help_ = false, is_over_ = false;
};

}  // namespace pdstat::top
