// .NET, which has no region. Its figures are read from its collector's own variables.
#pragma once

#include <memory>

#include "jstat_like/runtimes/runtime.hpp"

namespace pdstat::dotnet {

/// The Recogniser of a process that runs CoreCLR.
[[nodiscard]] std::unique_ptr<Runtime> recognise(const Look& look, const Wanted& wanted);

}  // namespace pdstat::dotnet
