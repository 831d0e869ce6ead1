#pragma once

#include <memory>

#include "perfdata/writer/home.hpp"
#include "perfdata/writer/host.hpp"

namespace perfdata::detail {

/// Makes a memfd of zeros. Its descriptor stays open, only so that readers of the same user can reach it
/// through /proc/PID/fd. Throws std::runtime_error.
[[nodiscard]] std::unique_ptr<Home> create_memory_home(std::size_t size, Descriptors descriptors);

}  // namespace perfdata::detail
