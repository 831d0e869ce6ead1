#include "jstat_like/views/serve/exposition.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "jstat_like/common/text.hpp"

namespace pdstat::serve {
namespace {

// Text is kept in pieces of about this size. One string that grew would be copied, and leave holes in the
// heap.
constexpr std::size_t piece_bytes = std::size_t{16} * 1024;

constexpr std::array<std::string_view, 4> type_names{"counter", "gauge", "summary", "histogram"};

void append_escaped(std::string& out, char letter) {
    if (letter == '"' || letter == '\\' || letter == '\n') {
        out += '\\';
    }
    out += letter == '\n' ? 'n' : letter;
}

}  // namespace

std::size_t bytes_in(const Body& body) noexcept {
    std::size_t bytes = 0;
    for (const std::string& piece : body) {
        bytes += piece.size();
    }
    return bytes;
}

std::string label(std::string_view name, std::string_view text) {
    std::string out = std::string{name} + "=\"";
    for (const char letter : valid_utf8(text)) {
        append_escaped(out, letter);
    }
    return out += '"';
}

std::string key_label(std::string_view name, std::string_view text) {
    std::string out;
    out.reserve(name.size() + text.size() + 4);
    out.append(",").append(name).append("=\"");
    for (const char letter : text) {
        if (letter < ' ' || letter > '~' || letter == '%') {
            fmt::format_to(std::back_inserter(out), "%{:02X}", static_cast<unsigned char>(letter));
        } else {
            append_escaped(out, letter);
        }
    }
    out += '"';
    return out;
}

void Family::add(const Labels& labels, std::int64_t value) {
    const fmt::format_int digits{value};
    add_line(labels, {digits.data(), digits.size()});
}

void Family::add(const Labels& labels, double value) {
    std::array<char, 32> digits{};
    add_line(labels, {digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), value)});
}

void Family::add(const Labels& labels, const Histogram& histogram) {
    std::string key;
    for (const Histogram::Bucket& bucket : histogram.buckets) {
        key = labels.key;
        fmt::format_to(std::back_inserter(key), FMT_COMPILE(R"(,le="{}")"), bucket.bound);
        add({labels.process, key, "_bucket"}, bucket.count);
    }
    add({labels.process, key.assign(labels.key).append(R"(,le="+Inf")"), "_bucket"}, histogram.count);
    add({labels.process, labels.key, "_count"}, histogram.count);
    add({labels.process, labels.key, "_sum"}, histogram.sum);
}

void Family::add_line(const Labels& labels, std::string_view value) {
    if (text_.empty()) {
        text_.push_back(fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help_,
                                    type_names.at(std::to_underlying(type_))));
    }
    constexpr std::string_view punctuation = "{} \n";
    const std::size_t length = name_.size() + labels.suffix.size() + labels.process.size() +
                               labels.key.size() + value.size() + punctuation.size();
    if (text_.back().size() + length > piece_bytes) {
        text_.emplace_back().reserve(piece_bytes);
    }
    std::string& piece = text_.back();
    piece.append(name_).append(labels.suffix);
    if (!labels.process.empty()) {
        piece += '{';
        piece.append(labels.process).append(labels.key) += '}';
    }
    piece += ' ';
    piece.append(value) += '\n';
}

void Family::flush(Body& body) {
    for (std::string& piece : std::exchange(text_, {})) {
        // Small families share a piece, so that sending the body takes few system calls.
        if (!body.empty() && body.back().size() + piece.size() < piece_bytes) {
            body.back() += piece;
        } else {
            body.push_back(std::move(piece));
        }
    }
}

std::shared_ptr<Family> Exposition::family(const std::string& name, MetricType type, std::string_view help) {
    std::shared_ptr<Family>& family = families_[name];
    if (!family) {
        family = std::make_shared<Family>(name, type, help);
    }
    return family;
}

Body Exposition::flush() {
    Body body;
    for (auto entry = families_.begin(); entry != families_.end();) {
        entry->second->flush(body);
        entry = entry->second.use_count() == 1 ? families_.erase(entry) : std::next(entry);
    }
    return body;
}

}  // namespace pdstat::serve
