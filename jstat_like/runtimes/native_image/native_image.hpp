#pragma once

#include "jstat_like/runtimes/runtime.hpp"

namespace pdstat::native_image {

/// The Recogniser of the region of a GraalVM native image.
[[nodiscard]] std::unique_ptr<Runtime> recognise(const Look& look, const Wanted& wanted);

}  // namespace pdstat::native_image
