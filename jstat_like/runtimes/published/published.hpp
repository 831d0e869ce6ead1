#pragma once

#include "jstat_like/runtimes/runtime.hpp"

namespace pdstat::published {

/// The Recogniser of a region of this library's writer.
[[nodiscard]] std::unique_ptr<Runtime> recognise(const Look& look, const Wanted& wanted);

}  // namespace pdstat::published
