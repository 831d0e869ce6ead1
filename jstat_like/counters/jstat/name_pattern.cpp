#include "jstat_like/counters/jstat/name_pattern.hpp"

#include <fmt/format.h>

#include <perfdata/error.hpp>

#include <algorithm>

// Clang 16 to 19 reject a constant in the numeric conversions of older versions of Boost.
#if defined(__clang__) && __clang_major__ >= 16 && __clang_major__ <= 19
#pragma clang diagnostic ignored "-Wenum-constexpr-conversion"
#endif
#include <boost/xpressive/xpressive_dynamic.hpp>

namespace pdstat::jstat {
namespace {

namespace xpressive = boost::xpressive;

[[noreturn]] void refuse_pattern(std::string_view reason) {
    throw perfdata::Error{
        perfdata::Errc::invalid_argument,
        fmt::format("Bad name pattern: {}; -name takes a regular expression, such as 'java.cls.*'", reason)};
}

}  // namespace

struct NamePattern::Compiled {
    xpressive::cregex expression;
};

NamePattern::NamePattern(std::string_view pattern) {
    if (pattern.empty()) {
        return;
    }
    // Xpressive would take these for plain characters.
    for (const std::string_view java_only : {"\\p{", "\\P{", "&&"}) {
        if (pattern.find(java_only) != std::string_view::npos) {
            refuse_pattern(fmt::format("{} is not supported", java_only));
        }
    }
    std::string expression{pattern};
    std::ranges::replace(expression, ',', '|');
    try {
        compiled_ = std::make_unique<Compiled>(Compiled{xpressive::cregex::compile(expression.c_str())});
    } catch (const xpressive::regex_error& error) {
        refuse_pattern(error.what());
    }
}

NamePattern::~NamePattern() = default;

bool NamePattern::matches(std::string_view name) const {
    name = name.substr(0, 1024);  // the matcher recurses
    return !compiled_ || xpressive::regex_search(name.begin(), name.end(), compiled_->expression,
                                                 xpressive::regex_constants::match_continuous);
}

}  // namespace pdstat::jstat
