#include "jstat_like/sample/codec.hpp"

#include <fmt/format.h>
#include <perfdata/error.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>

#include "jstat_like/common/text.hpp"
#include "jstat_like/sample/json_tree.hpp"
#include "jstat_like/sample/rapid_json.hpp"
#include "jstat_like/sample/recorded_members.hpp"
#include "jstat_like/sample/rounding.hpp"

namespace pdstat::recorded {
// NOLINTBEGIN(misc-use-internal-linkage): a class of the header is made of these

using Nanoseconds = std::chrono::nanoseconds;

/// The year 2096. Two times up to it can be added or subtracted.
constexpr std::int64_t latest_nanosecond = 4'000'000'000'000'000'000;

template <typename Value>
concept Enumeration = std::is_enum_v<Value>;

/// Lets RapidJSON write to a string.
struct Appender {
    using Ch = char;
    std::string* text;
    // NOLINTBEGIN(readability-identifier-naming): RapidJSON chose the names
    void Put(char letter) const { text->push_back(letter); }
    void Flush() const {}
    // NOLINTEND(readability-identifier-naming)
};

class Encoder {
public:
    explicit Encoder(std::string& text) : appender_{&text} {}

    template <Listed Value>
    std::size_t line(std::string_view type, const Value& value) {
        json_.StartObject();
        word("type");
        word(type);
        write_members(value);
        json_.EndObject();
        appender_.Put('\n');
        return items_;
    }

private:
    void word(std::string_view text) {
        json_.String(text.data(), static_cast<rapidjson::SizeType>(text.size()));
    }

    void write(bool flag) { json_.Bool(flag); }
    void write(std::integral auto number) { json_.Int64(number); }
    void write(double number) { json_.Double(std::isfinite(number) ? number : 0); }
    void write(Nanoseconds time) { write(std::clamp<std::int64_t>(time.count(), 0, latest_nanosecond)); }
    void write(WallTime time) { write(Nanoseconds{time.time_since_epoch()}); }
    void write(Seconds time) { write(whole_nanoseconds(time)); }
    void write(const std::string& text) {
        // A byte that is not UTF-8 becomes three.
        word(valid_utf8(std::string_view{text}.substr(0, longest_recorded_text / 3)));
    }

    template <Enumeration Enum>
    void write(Enum value) {
        const auto* found = std::ranges::find(words<Enum>, value, &Word<Enum>::first);
        word(found != words<Enum>.end() ? found->second : words<Enum>.front().second);
    }

    template <typename Value>
    void write(const Figure<Value>& figure) {
        if (figure.bound == Bound::exact) {
            write(figure.value);
            return;
        }
        json_.StartObject();
        write_member(word_for(figure.bound), figure.value);
        json_.EndObject();
    }

    template <typename Item>
    void write(const std::vector<Item>& items) {
        items_ += items.size();
        json_.StartArray();
        for (const Item& item : items) {
            write(item);
        }
        json_.EndArray();
    }

    template <Listed Value>
    void write(const Value& value) {
        json_.StartObject();
        write_members(value);
        json_.EndObject();
    }

    template <typename Value>
    void write_member(std::string_view name, const Value& value) {
        word(name);
        write(value);
    }
    template <typename Value>
    void write_member(std::string_view name, const std::optional<Value>& value) {
        if (value) {
            write_member(name, *value);
        }
    }
    void write_member(std::string_view name, const std::string& text) {
        if (!text.empty()) {
            word(name);
            write(text);
        }
    }

    template <typename Owner, typename Value>
    void write_entry(const Owner& owner, Member<Owner, Value> member) {
        write_member(member.name, owner.*member.pointer);
    }
    template <typename Owner, typename Value>
    void write_entry(const Owner& /*owner*/, LeftOut<Owner, Value> /*member*/) {}

    template <typename Owner>
    void write_members(const Owner& owner) {
        std::apply([&](auto... entry) { (this->write_entry(owner, entry), ...); }, members<Owner>);
    }

    Appender appender_;
    rapidjson::Writer<Appender> json_{appender_};
    std::size_t items_ = 0;
};

class Decoder {
public:
    using Json = JsonNode;

    template <Listed Value>
    Value line(std::string_view text) {
        if (text.size() > longest_recorded_line) {
            throw perfdata::Error{perfdata::Errc::limit_exceeded,
                                  fmt::format("a line is longer than {} MiB", longest_recorded_line >> 20)};
        }
        Value value;
        name_ = "line";
        read(tree_.parse(text), value);
        return value;
    }

    void begin_moment() { items_ = 0; }

private:
    void require(bool condition, std::string_view expected) const {
        if (!condition) {
            throw perfdata::Error{perfdata::Errc::bad_region, fmt::format("`{}` is not {}", name_, expected)};
        }
    }

    template <typename Kind>
    [[nodiscard]] Kind get(const Json& json, std::string_view expected) const {
        require(std::holds_alternative<Kind>(json.value), expected);
        return std::get<Kind>(json.value);
    }

    void read(const Json& json, bool& flag) const { flag = get<bool>(json, "true or false"); }
    template <std::integral Integer>
    void read(const Json& json, Integer& number) const {
        const auto whole = get<std::int64_t>(json, "a whole number");
        require(std::in_range<Integer>(whole), "in range");
        number = static_cast<Integer>(whole);
    }
    void read(const Json& json, double& number) const {
        const auto* whole = std::get_if<std::int64_t>(&json.value);
        number = whole != nullptr ? static_cast<double>(*whole) : get<double>(json, "a number");
        require(std::isfinite(number), "in range");
    }
    void read(const Json& json, Nanoseconds& time) const {
        time = Nanoseconds{get<std::int64_t>(json, "a whole number")};
        require(time.count() >= 0 && time.count() <= latest_nanosecond, "in range");
    }
    void read(const Json& json, WallTime& time) const {
        Nanoseconds since_1970{};
        read(json, since_1970);
        time = WallTime{since_1970};
    }
    void read(const Json& json, Seconds& time) const {
        time = Nanoseconds{get<std::int64_t>(json, "a whole number")};
    }
    void read(const Json& json, std::string& text) const {
        const auto whole = get<std::string_view>(json, "a text");
        require(whole.size() <= longest_recorded_text, "short enough");
        text = whole.substr(0, whole.find('\0'));
    }

    template <Enumeration Enum>
    void read(const Json& json, Enum& value) const {
        const auto* found =
            std::ranges::find(words<Enum>, get<std::string_view>(json, "a word"), &Word<Enum>::second);
        value = found != words<Enum>.end() ? found->first : words<Enum>.front().first;
    }

    template <typename Value>
    void read(const Json& json, Figure<Value>& figure) {
        if (!std::holds_alternative<Json::Object>(json.value)) {
            read(json, figure.value);
            return;
        }
        for (const Bound bound : {Bound::lower, Bound::upper, Bound::estimate}) {
            if (const Json* value = json.member(word_for(bound))) {
                figure.bound = bound;
                read(*value, figure.value);
            }
        }
        require(figure.bound != Bound::exact, "a figure");
    }

    template <typename Value>
    void read(const Json& json, std::optional<Value>& value) {
        value = Value{};
        read(json, *value);
    }

    template <typename Item>
    void read(const Json& json, std::vector<Item>& items) {
        require(std::holds_alternative<Json::List>(json.value), "a list");
        items_ += json.children;
        if (items_ > most_items_in_moment) {
            throw perfdata::Error{
                perfdata::Errc::limit_exceeded,
                fmt::format("a moment's lists hold more than {} items", most_items_in_moment)};
        }
        items.reserve(json.children);
        for (const Json* item = json.first_child(); item != json.next(); item = item->next()) {
            read(*item, items.emplace_back());
        }
    }

    template <Listed Owner>
    void read(const Json& json, Owner& owner) {
        require(std::holds_alternative<Json::Object>(json.value), "an object");
        std::apply([&](auto... entry) { (this->read_entry(json, owner, entry), ...); }, members<Owner>);
    }

    template <typename Owner, typename Value>
    void read_entry(const Json& object, Owner& owner, Member<Owner, Value> member) {
        if (const Json* value = object.member(member.name)) {
            name_ = member.name;
            read(*value, owner.*member.pointer);
        }
    }
    template <typename Owner, typename Value>
    void read_entry(const Json& /*object*/, Owner& /*owner*/, LeftOut<Owner, Value> /*member*/) {}

    JsonTree tree_;
    std::string_view name_;
    std::size_t items_ = 0;
};

// NOLINTEND(misc-use-internal-linkage)
}  // namespace pdstat::recorded

namespace pdstat {

std::size_t append_line(std::string& text, const RecordingHeader& header) {
    return recorded::Encoder{text}.line("header", header);
}

std::size_t append_line(std::string& text, const MomentHead& head) {
    return recorded::Encoder{text}.line("moment", head);
}

std::size_t append_line(std::string& text, const Sample& sample) {
    return recorded::Encoder{text}.line("sample", sample);
}

LineType type_of_line(std::string_view line) noexcept {
    if (line.starts_with(R"({"type":"sample")")) {
        return LineType::sample;
    }
    if (line.starts_with(R"({"type":"moment")")) {
        return LineType::moment;
    }
    return line.starts_with(R"({"type":"header")") ? LineType::header : LineType::other;
}

std::string_view identity_in_line(std::string_view line) noexcept {
    // Inside a text, the quotes would be escaped.
    return line.substr(0, line.find(R"(},"time":)"));
}

struct LineDecoder::Parser : recorded::Decoder {};

LineDecoder::LineDecoder() : parser_{std::make_unique<Parser>()} {}

LineDecoder::~LineDecoder() = default;

RecordingHeader LineDecoder::header(std::string_view line) { return parser_->line<RecordingHeader>(line); }

MomentHead LineDecoder::moment(std::string_view line) {
    parser_->begin_moment();
    return parser_->line<MomentHead>(line);
}

Sample LineDecoder::sample(std::string_view line) { return parser_->line<Sample>(line); }

}  // namespace pdstat
