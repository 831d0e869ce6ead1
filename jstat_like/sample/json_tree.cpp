#include "jstat_like/sample/json_tree.hpp"

#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>
#include <perfdata/error.hpp>

#include <utility>

namespace pdstat::recorded {
namespace {

constexpr std::size_t most_json_values = std::size_t{1} << 19;

// NOLINTBEGIN(readability-identifier-naming): RapidJSON chose the names
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
public:
    explicit TreeBuilder(std::vector<JsonNode>& nodes) : nodes_{&nodes} {}

    bool Null() { return add(std::monostate{}); }
    bool Bool(bool flag) { return add(flag); }
    bool Int(int number) { return Int64(number); }
    bool Uint(unsigned number) { return Int64(number); }
    bool Int64(std::int64_t number) { return add(number); }
    bool Uint64(std::uint64_t number) {
        return std::in_range<std::int64_t>(number) ? Int64(static_cast<std::int64_t>(number))
                                                   : Double(static_cast<double>(number));
    }
    bool Double(double number) { return add(number); }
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
// NOLINTEND(readability-identifier-naming)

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
    const rapidjson::ParseResult result = rapidjson::Reader{}.Parse < rapidjson::kParseInsituFlag |
                                          rapidjson::kParseIterativeFlag > (stream, builder);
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
