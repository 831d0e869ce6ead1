#pragma once

#include <string_view>

namespace pdstat::serve {

inline constexpr std::string_view default_listen_address = "127.0.0.1:9779";

/// Answers `/metrics` and `/healthz` until SIGTERM or SIGINT. Throws if it cannot listen on `address`.
void run(std::string_view address);

}  // namespace pdstat::serve
