#include "jstat_like/views/why/html.hpp"

#include <fmt/format.h>

#include "jstat_like/common/text.hpp"

namespace pdstat::why {

std::string html_text(std::string_view text) {
    std::string safe;
    for (const char byte : printable(text)) {
        if (!std::string_view{"<>&\"'"}.contains(byte)) {
            safe += byte;
        } else {
            safe += fmt::format("&#{};", int{byte});
        }
    }
    return safe;
}

}  // namespace pdstat::why
