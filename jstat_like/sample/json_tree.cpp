#include "jstat_like/sample/json_tree.hpp"

#include <fmt/format.h>
#include <perfdata/error.hpp>

#include <charconv>
#include <limits>
#include <utility>

#include "jstat_like/sample/rapid_json.hpp"

namespace pdstat::recorded {
namespace {

constexpr std::size_t most_json_values = std::size_t{1} << 19;

// NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method): RapidJSON chose
// the names
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
public:
    explicit TreeBuilder(std::vector<JsonNode>& nodes) : nodes_{&nodes} {}

    bool Null() { return add(std::monostate{}); }
    bool Bool(bool flag) { return add(flag); }
    /// RapidJSON's own conversion is inexact, and overflows on a huge exponent.
    bool RawNumber(const char* text, rapidjson::SizeType size, bool /*is_temporary*/) {
        std::int64_t whole = 0;
        if (const auto [end, error] = std::from_chars(text, text + size, whole);
            end == text + size && error == std::errc{}) {
            return add(whole);
        }
        double number = std::numeric_limits<double>::quiet_NaN();
        std::from_chars(text, text + size, number);
        return add(number);
    }
    bool String(const char* text, rapidjson::SizeType size, bool /*is_temporary*/) {
        return add(std::string_view{text, size});
    }
    bool Key(const char* text, rapidjson::SizeType size, bool /*is_temporary*/) {
        name_ = {text, size};
        return true;
    }
    bool StartObject() { return open(JsonNode::Object{}); }
    bool StartArray() { return open(JsonNode::List{}); }
    bool EndObject(rapidjson::SizeType children) { return EndArray(children); }
    bool EndArray(rapidjson::SizeType children) {
        JsonNode& node = (*nodes_)[open_];
        node.children = children;
        open_ = std::exchange(node.nodes, static_cast<std::uint32_t>(nodes_->size()) - open_);
        return true;
    }

private:
    template <typename Value>
    bool add(Value value) {
        if (nodes_->size() == most_json_values) {
            return false;
        }
        nodes_->push_back({.name = name_, .value = value});
        return true;
    }

    /// Until a node is closed, its `nodes` says which node holds it.
    template <typename Value>
    bool open(Value value) {
        if (!add(value)) {
            return false;
        }
        nodes_->back().nodes = std::exchange(open_, static_cast<std::uint32_t>(nodes_->size() - 1));
        return true;
    }

    std::vector<JsonNode>* nodes_;
    std::string_view name_;
    std::uint32_t open_ = 0;
};
// NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

}  // namespace

const JsonNode* JsonNode::member(std::string_view wanted) const {
    for (const JsonNode* child = first_child(); child != next(); child = child->next()) {
        if (child->name == wanted) {
            return std::holds_alternative<std::monostate>(child->value) ? nullptr : child;
        }
    }
    return nullptr;
}

const JsonNode& JsonTree::parse(std::string_view text) {
    text_ = text;
    nodes_.clear();
    TreeBuilder builder{nodes_};
    rapidjson::InsituStringStream stream{text_.data()};
    // Parsing iteratively, it needs no stack however deep the nesting is.
    constexpr unsigned flags =
        rapidjson::kParseInsituFlag | rapidjson::kParseIterativeFlag | rapidjson::kParseNumbersAsStringsFlag;
    rapidjson::Reader reader;
    const rapidjson::ParseResult result = reader.Parse<flags>(stream, builder);
    if (result.Code() == rapidjson::kParseErrorTermination) {
        throw perfdata::Error{perfdata::Errc::limit_exceeded,
                              fmt::format("a line holds more than {} values", most_json_values)};
    }
    if (result.IsError()) {
        throw perfdata::Error{
            perfdata::Errc::bad_region,
            fmt::format("a line is not JSON ({})", rapidjson::GetParseError_En(result.Code()))};
    }
    return nodes_.front();
}

}  // namespace pdstat::recorded
