#pragma once

#include <memory>

#include "perfdata/writer/home.hpp"

namespace perfdata::detail {

/// Who is making a home.
enum class Caller {
    host,        ///< It has called us, and so expects descriptors to be opened.
    own_thread,  ///< Meanwhile the host may close all descriptors, and open others under the same numbers.
};

/// Makes a memfd of zeros. Its descriptor stays open, only so that readers of the same user can reach it
/// through /proc/PID/fd. Throws std::runtime_error.
[[nodiscard]] std::unique_ptr<Home> create_memory_home(std::size_t size, Caller caller);

}  // namespace perfdata::detail
