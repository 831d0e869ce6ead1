#pragma once

#include <memory>
#include <string_view>

namespace pdstat::jstat {

/// The argument of `-name`: a regular expression that must match the start of a name, in which a comma
/// separates alternatives. PCRE2's dialect stands in for Java's.
class NamePattern {
public:
    /// Throws Error if the pattern is malformed.
    explicit NamePattern(std::string_view pattern);
    NamePattern(const NamePattern&) = delete;
    NamePattern& operator=(const NamePattern&) = delete;
    ~NamePattern();

    /// Throws Error if the pattern takes too many steps on this name.
    [[nodiscard]] bool matches(std::string_view name) const;

private:
    struct Compiled;
    std::unique_ptr<Compiled> compiled_;
};

}  // namespace pdstat::jstat
