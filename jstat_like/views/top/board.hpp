// All that `top` knows.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "jstat_like/model/host_model.hpp"
#include "jstat_like/views/top/history.hpp"

namespace pdstat::top {

/// One process. The references are valid until the next refresh, and the strings are safe to show.
struct Row {
    const HostProcess& host;
    const History& history;
    std::string name, user;
    std::string runtime;  ///< With the collector, such as `Java 21 G1`.
};

class Board {
public:
    Board();

    /// Samples every process.
    void refresh();

    /// Sorted by pid.
    [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
    [[nodiscard]] const std::vector<perfdata::finder::Skipped>& skipped() const { return skipped_; }

private:
    HostModel model_;
    std::map<std::uint64_t, History> histories_;  // by serial
    std::vector<Row> rows_;
    std::vector<perfdata::finder::Skipped> skipped_;
};

/// The pid, and why it could not be read.
[[nodiscard]] std::string skipped_message(const perfdata::finder::Skipped& skipped);

}  // namespace pdstat::top
