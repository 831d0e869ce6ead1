#include "jstat_like/counters/jstat/name_pattern.hpp"

#include <fmt/format.h>
#include <pcre2.h>

#include <perfdata/error.hpp>

#include <algorithm>
#include <array>
#include <new>

namespace pdstat::jstat {
namespace {

[[noreturn]] void refuse_pattern(std::string_view reason) {
    throw perfdata::Error{
        perfdata::Errc::invalid_argument,
        fmt::format("Bad name pattern: {}; -name takes a regular expression, such as 'java.cls.*'", reason)};
}

[[noreturn]] void refuse_pattern(int pcre_error) {
    std::array<char, 256> message{};
    ::pcre2_get_error_message(pcre_error, reinterpret_cast<PCRE2_UCHAR*>(message.data()), message.size());
    refuse_pattern(message.data());
}

}  // namespace

struct NamePattern::Compiled {
    std::unique_ptr<pcre2_code, decltype(&::pcre2_code_free)> code;
    std::unique_ptr<pcre2_match_data, decltype(&::pcre2_match_data_free)> match;
};

NamePattern::NamePattern(std::string_view pattern) {
    if (pattern.empty()) {
        return;
    }
    // Java intersects two classes with it, and PCRE2 would take it for plain characters.
    if (pattern.contains("&&")) {
        refuse_pattern("&& is not supported");
    }
    std::string expression{pattern};
    std::ranges::replace(expression, ',', '|');
    int error = 0;
    PCRE2_SIZE error_at = 0;
    compiled_ = std::make_unique<Compiled>(
        Compiled{.code = {::pcre2_compile(reinterpret_cast<PCRE2_SPTR>(expression.data()), expression.size(),
                                          PCRE2_ANCHORED, &error, &error_at, nullptr),
                          &::pcre2_code_free},
                 .match = {::pcre2_match_data_create(1, nullptr), &::pcre2_match_data_free}});
    if (!compiled_->code) {
        refuse_pattern(error);
    }
    if (!compiled_->match) {
        throw std::bad_alloc{};
    }
}

NamePattern::~NamePattern() = default;

bool NamePattern::matches(std::string_view name) const {
    const int result = compiled_
                           ? ::pcre2_match(compiled_->code.get(), reinterpret_cast<PCRE2_SPTR>(name.data()),
                                           name.size(), 0, 0, compiled_->match.get(), nullptr)
                           : 0;
    if (result < 0 && result != PCRE2_ERROR_NOMATCH) {
        refuse_pattern(result);
    }
    return result >= 0;
}

}  // namespace pdstat::jstat
