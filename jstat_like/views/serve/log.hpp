#pragma once

#include <string_view>

namespace pdstat::serve {

/// Writes one line to standard error, whatever the message holds. For any thread.
void log_error(std::string_view message);

}  // namespace pdstat::serve
