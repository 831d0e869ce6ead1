#pragma once

#include "jstat_like/runtimes/runtime.hpp"

namespace pdstat::hotspot {

/// The Recogniser of any region, as a HotSpot JVM's.
[[nodiscard]] std::unique_ptr<Runtime> recognise(const Look& look, const Wanted& wanted);

}  // namespace pdstat::hotspot
