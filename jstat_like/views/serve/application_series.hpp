// The counters and histograms that an application makes for itself, as series.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "jstat_like/sample/application.hpp"
#include "jstat_like/views/serve/exposition.hpp"

namespace pdstat::serve {

/// Exports one process's own figures. Of those that get the same metric name, all but the oldest have their
/// own name in a `counter` label.
class ApplicationSeries {
public:
    /// How long the text of all its series can be, with the descriptions of their families.
    [[nodiscard]] static std::size_t bytes_needed(const ApplicationFigures& figures, std::string_view labels);

    /// Adds the oldest counters and then the oldest histograms that fit into `room` bytes. Returns how many
    /// did not.
    std::size_t add(const ApplicationFigures& figures, std::string_view labels, std::size_t room,
                    Exposition& exposition);

private:
    struct Series {
        std::shared_ptr<Family> family;
        bool is_labelled;
    };

    void add_counters(const ApplicationFigures& figures, std::string_view labels, std::size_t count,
                      Exposition& exposition);

    std::shared_ptr<const std::vector<CounterKind>> kinds_;
    std::vector<Series> counters_;  // for the first of kinds_
    std::vector<std::shared_ptr<Family>> histograms_;
};

}  // namespace pdstat::serve
