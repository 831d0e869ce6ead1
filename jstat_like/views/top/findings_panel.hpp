// What `pdstat why` would say of the process whose details are shown.
#pragma once

#include <cstddef>

#include "jstat_like/analysis/diagnosis.hpp"
#include "jstat_like/views/top/styled_text.hpp"

namespace pdstat::top {

class FindingsPanel {
public:
    /// Takes a sample, unless it is the latest again. Another process, or an earlier time, starts afresh.
    void see(const Sample& sample);

    /// A heading with the verdict, then each finding with its evidence and remedy.
    [[nodiscard]] Lines lines(std::size_t width) const;

private:
    Observation observation_;
    Diagnosis diagnosis_;
    Seconds watched_{};
};

}  // namespace pdstat::top
