// `pdstat cpu` for programs.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "jstat_like/model/metrics.hpp"

namespace pdstat {

/// One line of JSON. Unknown is `null`.
[[nodiscard]] std::string cpu_json(std::optional<pid_t> pid, const Metrics& metrics);

/// Has a column for each standard group, and for each of the runtime's own in the first row.
class CpuCsv {
public:
    /// A row, after the header if it is the first. Unknown is an empty cell.
    [[nodiscard]] std::string lines(std::optional<pid_t> pid, const Metrics& metrics);

private:
    std::vector<std::string> groups_;
};

}  // namespace pdstat
