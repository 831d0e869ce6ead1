#include "jstat_like/analysis/fair_share.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

namespace pdstat {
namespace {

/// The greatest cap on the amounts at which they add up to no more than `total`.
std::size_t fair_cap(std::vector<std::size_t> amounts, std::size_t total) {
    std::ranges::sort(amounts);
    std::size_t unserved = amounts.size();
    for (const std::size_t amount : amounts) {
        if (amount > total / unserved) {
            return total / unserved;
        }
        total -= amount;
        --unserved;
    }
    return std::numeric_limits<std::size_t>::max();
}

}  // namespace

std::vector<std::size_t> fair_shares(std::span<const Claim> claims, std::size_t total) {
    std::map<std::string_view, std::vector<std::size_t>> by_user;
    for (const Claim& claim : claims) {
        by_user[claim.user].push_back(claim.amount);
    }
    std::vector<std::size_t> sums;
    sums.reserve(by_user.size());
    for (const auto& [user, amounts] : by_user) {
        sums.push_back(std::reduce(amounts.begin(), amounts.end()));
    }
    const std::size_t for_a_user = fair_cap(std::move(sums), total);
    std::map<std::string_view, std::size_t> caps;
    for (auto& [user, amounts] : by_user) {
        caps[user] = fair_cap(std::move(amounts), for_a_user);
    }
    std::vector<std::size_t> shares;
    shares.reserve(claims.size());
    for (const Claim& claim : claims) {
        shares.push_back(std::min(claim.amount, caps[claim.user]));
    }
    return shares;
}

}  // namespace pdstat
