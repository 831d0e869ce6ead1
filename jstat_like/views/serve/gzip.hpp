#pragma once

#include "jstat_like/views/serve/exposition.hpp"

namespace pdstat::serve {

/// The body as one gzip stream, compressed for speed.
[[nodiscard]] Body gzipped(const Body& plain);

}  // namespace pdstat::serve
