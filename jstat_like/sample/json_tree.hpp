#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace pdstat::recorded {

/// One value in a JsonTree. Those that it holds follow it in memory.
struct JsonNode {
    struct List {};
    struct Object {};

    /// Its name in the object that holds it.
    std::string_view name{};
    std::variant<std::monostate, bool, std::int64_t, double, std::string_view, List, Object> value{};
    /// Itself and all that it holds, however deep.
    std::uint32_t nodes = 1;
    /// Those that it holds directly.
    std::uint32_t children = 0;

    [[nodiscard]] const JsonNode* first_child() const { return this + 1; }
    /// Its next sibling, or where one would be.
    [[nodiscard]] const JsonNode* next() const { return this + nodes; }
    /// Null if it has no such member, or that is `null`.
    [[nodiscard]] const JsonNode* member(std::string_view wanted) const;
};

/// Parses one text after another into the same memory. RapidJSON's own tree, as released, does not compile
/// with current compilers.
class JsonTree {
public:
    /// Valid until the next call. Throws Error.
    [[nodiscard]] const JsonNode& parse(std::string_view text);

private:
    std::string text_;
    std::vector<JsonNode> nodes_;
};

}  // namespace pdstat::recorded
