// Prometheus's text format, version 0.0.4.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jstat_like/sample/application.hpp"
#include "jstat_like/sample/figure.hpp"

namespace pdstat::serve {

/// The bytes of an answer, in pieces.
using Body = std::vector<std::string>;

[[nodiscard]] std::size_t bytes_in(const Body& body) noexcept;

/// `name="text"`. Bytes that are not UTF-8 are replaced.
[[nodiscard]] std::string label(std::string_view name, std::string_view text);

/// `,name="text"` for a label that tells the series of one process apart, so that different texts must
/// stay different: `%` and bytes outside printable ASCII are written as `%XX`.
[[nodiscard]] std::string key_label(std::string_view name, std::string_view text);

/// What sets a series apart in its family.
struct Labels {
    std::string_view process{};  ///< From label().
    std::string_view key{};      ///< From key_label().
    std::string_view suffix{};   ///< For a part of a summary or histogram.
};

enum class MetricType : std::uint8_t { counter, gauge, summary, histogram };

/// The series of one name, which the format wants side by side.
class Family {
public:
    /// `help` must outlive the family, and hold no backslash or newline.
    Family(std::string name, MetricType type, std::string_view help)
        : name_{std::move(name)}, type_{type}, help_{help} {}

    void add(const Labels& labels, std::int64_t value);
    void add(const Labels& labels, double value);
    void add(const Labels& labels, Seconds value) { add(labels, value.count()); }

    /// Unknown means no series.
    template <typename Value>
    void add(const Labels& labels, const std::optional<Value>& value) {
        if (value) {
            add(labels, *value);
        }
    }

    /// Adds the buckets, the count and the sum.
    void add(const Labels& labels, const Histogram& histogram);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] MetricType type() const { return type_; }

    /// Moves the series added so far, if any, to the end of `body`.
    void flush(Body& body);

private:
    void add_line(const Labels& labels, std::string_view value);

    std::string name_;
    MetricType type_;
    std::string_view help_;
    Body text_;
};

/// All families. Each lasts for as long as someone else holds it.
class Exposition {
public:
    /// The family of that name, which is made if there is none. One that exists keeps its type.
    [[nodiscard]] std::shared_ptr<Family> family(const std::string& name, MetricType type,
                                                 std::string_view help);

    /// Takes every series added since the last call, by family name.
    [[nodiscard]] Body flush();

private:
    std::map<std::string, std::shared_ptr<Family>> families_;
};

}  // namespace pdstat::serve
