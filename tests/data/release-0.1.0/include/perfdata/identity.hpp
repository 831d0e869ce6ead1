#pragma once

#include <perfdata/export.h>
#include <perfdata/region.hpp>

#include <string_view>

namespace perfdata {

/// Who a process is, for jps and `pdstat ps`. What is empty is not published.
struct Identity {
    std::string_view runtime{};  ///< Such as "Example VM".
    std::string_view version{};
    std::string_view vendor{};
    std::string_view command{};  ///< The main class or script, then its arguments; else the command line.
    std::string_view options{};  ///< The runtime's own options, for `jps -v`.
};

/// Call it once. Throws Error if the region already has these values.
PERFDATA_EXPORT void publish_identity(const Region& region, const Identity& identity);

}  // namespace perfdata
