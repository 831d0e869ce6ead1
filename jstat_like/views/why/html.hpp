#pragma once

#include <string>
#include <string_view>

namespace pdstat::why {

/// Any bytes as text that is safe in an element, and in a quoted attribute.
[[nodiscard]] std::string html_text(std::string_view text);

}  // namespace pdstat::why
