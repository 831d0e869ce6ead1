#pragma once

#include <array>

#include "perfdata/format/names.hpp"

namespace pdstat {

/// The names of the thread groups that mean the same in every runtime, in the order in which they are shown.
inline constexpr auto standard_groups = [] {
    using namespace perfdata::names::group;
    return std::array{parallel_workers, workers, conc_mark, conc_refine, control,
                      service,          other,   vm,        conc_dedup,  jit_compiler};
}();

}  // namespace pdstat
