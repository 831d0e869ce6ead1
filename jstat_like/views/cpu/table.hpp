// `pdstat cpu` for people.
#pragma once

#include <string>
#include <vector>

#include "jstat_like/model/metrics.hpp"

namespace pdstat {

class CpuTable {
public:
    /// A row, after a header if the columns are new or have had to widen.
    [[nodiscard]] std::string lines(const Metrics& metrics);

private:
    struct Column {
        std::string title;
        std::size_t width;
        bool operator==(const Column&) const = default;
    };

    [[nodiscard]] std::string header() const;

    std::vector<Column> columns_;
};

}  // namespace pdstat
