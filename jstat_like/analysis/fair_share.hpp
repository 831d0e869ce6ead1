// Sharing out something scarce, so that the greedy go short first.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace pdstat {

/// How much one of a user's processes wants.
struct Claim {
    std::string_view user;
    std::size_t amount = 0;
};

/// What each claim gets of `total`. Users get equal parts, and so do the claims of one user, except that
/// what one does not need goes to the others.
[[nodiscard]] std::vector<std::size_t> fair_shares(std::span<const Claim> claims, std::size_t total);

}  // namespace pdstat
