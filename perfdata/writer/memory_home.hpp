#pragma once

#include <memory>

#include "perfdata/writer/home.hpp"

namespace perfdata::detail {

/// Who is making a home.
enum class Caller {
    host,        ///< A thread of the host's, which has called us and so expects descriptors to be opened.
    own_thread,  ///< Our thread. The host may meanwhile close all descriptors, and reuse their numbers.
};

/// Makes a memfd of zeros. Its descriptor stays open, only so that readers of the same user can reach it
/// through /proc/PID/fd. Throws std::runtime_error.
[[nodiscard]] std::unique_ptr<Home> create_memory_home(std::size_t size, Caller caller);

}  // namespace perfdata::detail
