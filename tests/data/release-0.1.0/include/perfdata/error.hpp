#pragma once

#include <perfdata/export.h>

#include <stdexcept>
#include <string>

namespace perfdata {

/// The kind of an Error. The values are those of the C API's `perfdata_status`.
enum class Errc {
    invalid_argument = 1,   ///< A bad name, size or option.
    duplicate_name = 2,     ///< The region already has a counter of that name.
    no_such_process = 3,    ///< The pid names no live process, or the process has ended.
    no_region = 4,          ///< The process publishes no counters.
    permission_denied = 5,  ///< The caller may not read the target.
    bad_region = 6,         ///< The bytes are no hsperfdata 2.0 region, or a damaged one.
    limit_exceeded = 7,     ///< Past a documented limit.
    system = 8,             ///< The operating system refused for another reason.
};

/// What the library throws. `what()` is one line that names the cause and, if there is one, the remedy.
class PERFDATA_EXPORT Error : public std::runtime_error {
public:
    Error(Errc code, const std::string& message) : std::runtime_error{message}, code_{code} {}

    [[nodiscard]] Errc code() const noexcept { return code_; }

private:
    Errc code_;
};

}  // namespace perfdata
