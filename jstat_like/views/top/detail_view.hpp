// One process in full.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "jstat_like/views/top/board.hpp"
#include "jstat_like/views/top/page.hpp"

namespace pdstat::top {

/// A long page: memory, CPU, pauses, the command line, then the counters. With a search, only the counters
/// whose name or text holds it. Must not outlive the row.
class DetailView {
public:
    DetailView(const Row& row, std::string_view search, std::size_t width);

    [[nodiscard]] std::size_t line_count() const { return overview_.size() + counters_.size(); }
    [[nodiscard]] Line line(std::size_t number) const;

    /// Says which process this is.
    [[nodiscard]] static Line title(const Row& row);

private:
    void add_heading(std::string_view text);
    void add_memory(const Row& row);
    void add_cpu(const Row& row);
    void add_pauses(const Row& row);
    void add_command_line(const Row& row);
    [[nodiscard]] std::size_t chart_width() const;

    std::size_t width_;
    Page overview_;
    std::vector<perfdata::Entry> counters_;
};

}  // namespace pdstat::top
