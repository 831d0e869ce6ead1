// One process in full.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "jstat_like/views/top/process_list.hpp"
#include "jstat_like/views/top/styled_text.hpp"

namespace pdstat::top {

/// A long text: findings, memory, CPU, stops, the latest pauses, the command line, then the counters. With a
/// search, only the counters whose name or text holds it.
class DetailView {
public:
    DetailView(const Row& row, std::string_view search, std::size_t width, Lines findings = {});

    [[nodiscard]] std::size_t line_count() const { return overview_.size() + counters_.size(); }
    [[nodiscard]] Line line(std::size_t number) const;

    /// Says which process this is.
    [[nodiscard]] static Line title(const Row& row);

private:
    void add_heading(std::string_view text);
    void add_use(std::string_view label, const MemoryUse& use, Style style, bool size_is_of_last_gc = false);
    void add_memory(const Row& row);
    void add_allocation(const Row& row);
    void add_cpu(const Row& row);
    void add_stops(const Row& row);
    void add_pauses(const Row& row);
    void add_command_line(const Row& row);
    [[nodiscard]] std::size_t chart_width() const;

    std::size_t width_;
    Lines overview_;
    std::vector<RawCounter> counters_;
};

}  // namespace pdstat::top
