// `top` with `--from` or `--host`.
#pragma once

#include <chrono>
#include <optional>

#include "jstat_like/views/top/order.hpp"
#include "jstat_like/views/top/top.hpp"

namespace pdstat::top {

/// Runs until the user quits, or returns false at once if there is no terminal. Throws Error.
[[nodiscard]] bool interact_elsewhere(const Options& options, const Order& order,
                                      std::optional<std::chrono::nanoseconds> interval);

/// Prints one table of all hosts. Throws Error, after the table, if any gave nothing.
void print_hosts_once(const Options& options, const Order& order,
                      std::optional<std::chrono::nanoseconds> interval);

}  // namespace pdstat::top
