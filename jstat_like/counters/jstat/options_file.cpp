#include "jstat_like/counters/jstat/options_file.hpp"

#include <fmt/format.h>
#include <perfdata/error.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <utility>

namespace pdstat::jstat {
namespace {

template <typename Meaning>
using Choice = std::pair<std::string_view, Meaning>;

/// The fractional ones are ten times what their names say, as in jstat, whose users have adapted to that.
constexpr auto scales = std::to_array<Choice<double>>({
    {"raw", 1},
    {"percent", 0.01},
    {"K", 1 << 10},
    {"M", 1 << 20},
    {"G", 1 << 30},
    {"n", 1e-8},
    {"u", 1e-5},
    {"m", 1e-2},
    {"ps", 1e-11},
    {"ns", 1e-8},
    {"us", 1e-5},
    {"ms", 1e-2},
    {"s", 1},
    {"sec", 1},
    {"min", 60},
    {"h", 3600},
    {"hour", 3600},
});
constexpr auto alignments =
    std::to_array<Choice<Align>>({{"left", Align::left}, {"center", Align::centre}, {"right", Align::right}});
constexpr auto truths = std::to_array<Choice<bool>>({{"true", true}, {"false", false}});

/// Words, quoted strings and single marks, between spaces and comments.
class Tokens {
public:
    Tokens(std::string_view text, std::string_view path) : uncounted_{text}, rest_{text}, path_{path} {
        constexpr std::string_view byte_order_mark = "\uFEFF";
        rest_.remove_prefix(rest_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
        advance();
    }

    /// Empty at the end.
    [[nodiscard]] std::string_view peek() const { return token_; }

    std::string_view take() {
        const std::string_view taken = token_;
        advance();
        return taken;
    }

    bool accept(std::string_view token) { return token_ == token && !take().empty(); }

    void expect(std::string_view token) {
        if (!accept(token)) {
            refuse(token);
        }
    }

    [[noreturn]] void refuse(std::string_view expected,
                             perfdata::Errc code = perfdata::Errc::invalid_argument) {
        line_ += std::ranges::count(uncounted_.substr(0, uncounted_.size() - rest_.size()), '\n');
        uncounted_ = rest_;
        throw perfdata::Error{code, fmt::format("{}:{}: expected {}, found {}", path_, line_, expected,
                                                token_.empty() ? "the end" : token_)};
    }

private:
    void skip_comment() {
        const std::size_t end =
            rest_[1] == '/' ? rest_.find_first_of("\r\n") : std::min(rest_.find("*/", 2), rest_.size()) + 2;
        rest_.remove_prefix(std::min(end, rest_.size()));
    }

    void advance() {
        for (;;) {
            rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
            if (!rest_.starts_with("//") && !rest_.starts_with("/*")) {
                break;
            }
            skip_comment();
        }
        const auto is_word = [](unsigned char letter) {
            return std::isalnum(letter) != 0 || letter == '.' || letter == '_';
        };
        const auto word = static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_word) - rest_.begin());
        token_ =
            rest_.substr(0, std::max<std::size_t>(rest_.starts_with('"') ? rest_.find('"', 1) + 1 : word, 1));
        rest_.remove_prefix(token_.size());
    }

    std::string_view uncounted_, rest_, path_, token_;
    std::ptrdiff_t line_ = 1;  // on which uncounted_ starts
};

class Parser {
public:
    Parser(std::string_view text, std::string_view path) : tokens_{text, path} {}

    UserTables tables() {
        UserTables found;
        while (!tokens_.peek().empty()) {
            std::string_view name;
            try {
                tokens_.expect("option");
                name = tokens_.take();
                found.tables.emplace(name, table());
            } catch (const perfdata::Error& mistake) {
                found.mistakes.emplace(name, mistake);
                while (!tokens_.peek().empty() && tokens_.peek() != "option") {
                    tokens_.take();
                }
            }
        }
        return found;
    }

private:
    std::vector<Column> table() {
        tokens_.expect("{");
        std::vector<Column> columns;
        do {
            columns.push_back(column());
        } while (!tokens_.accept("}"));
        return columns;
    }

    Column column() {
        tokens_.expect("column");
        tokens_.expect("{");
        Column column{
            .header = "", .formula = 0, .header_align = Align::unpadded, .value_align = Align::centre};
        std::optional<Formula> data;
        std::string_view format = "0";
        double scale = 1;
        bool required = false;
        while (!data || !tokens_.accept("}")) {
            if (tokens_.accept("data")) {
                data = sum(0);
            } else if (tokens_.accept("header")) {
                set_header(column, quoted());
            } else if (tokens_.accept("format")) {
                format = number_format();
            } else if (tokens_.accept("width")) {
                column.width = static_cast<std::size_t>(std::min(number(), 1e4));
            } else if (tokens_.accept("align")) {
                column.value_align = choose(alignments, "left, center or right");
            } else if (tokens_.accept("scale")) {
                scale = choose(scales, "a scale such as raw, K or ms");
            } else if (tokens_.accept("required")) {
                required = choose(truths, "true or false");
            } else {
                tokens_.refuse("data, header, format, width, align, scale or required");
            }
        }
        column.formula = required ? data->with_zero_for_missing() : *data;
        column.formula = scale == 1 ? column.formula : column.formula / scale;
        column.decimals = static_cast<int>(format.size() - std::min<std::size_t>(format.size(), 2));
        column.width =
            std::max(column.width, column.header_align == Align::unpadded ? 0 : column.header.size());
        return column;
    }

    /// A `^` marks the side to which the header keeps, and two of them the centre.
    static void set_header(Column& column, std::string_view text) {
        const bool left = text.starts_with('^');
        text.remove_prefix(left ? 1 : 0);
        const bool right = text.ends_with('^');
        column.header = text.substr(0, text.size() - (right ? 1 : 0));
        if (left && right) {
            column.header_align = Align::centre;
        } else if (left || right) {
            column.header_align = left ? Align::left : Align::right;
        }
    }

    // NOLINTBEGIN(misc-no-recursion): brackets nest, to a bounded depth
    Formula sum(int depth) {
        Formula total = product(depth);
        while (tokens_.peek() == "+" || tokens_.peek() == "-") {
            total =
                tokens_.take() == "+" ? std::move(total) + product(depth) : std::move(total) - product(depth);
        }
        return total;
    }

    Formula product(int depth) {
        Formula total = factor(depth);
        while (tokens_.peek() == "*" || tokens_.peek() == "/") {
            total =
                tokens_.take() == "*" ? std::move(total) * factor(depth) : std::move(total) / factor(depth);
        }
        return total;
    }

    Formula factor(int depth) {
        if (depth > 100) {
            tokens_.refuse("at most 100 levels of brackets");
        }
        if (tokens_.accept("(")) {
            Formula inner = sum(depth + 1);
            tokens_.expect(")");
            return inner;
        }
        if (tokens_.peek() == "-" || tokens_.peek() == "+") {
            return tokens_.take() == "-" ? 0 - factor(depth + 1) : factor(depth + 1);
        }
        const bool is_name =
            !tokens_.peek().empty() && std::isalpha(static_cast<unsigned char>(tokens_.peek().front())) != 0;
        return is_name ? Formula::counter(tokens_.take()) : Formula{number()};
    }
    // NOLINTEND(misc-no-recursion)

    double number() {
        const std::string_view digits = tokens_.peek();
        double value = 0;
        const auto [end, error] =
            std::from_chars(digits.begin(), digits.end(), value, std::chars_format::fixed);
        if (error != std::errc{} || end != digits.end() ||
            std::isalpha(static_cast<unsigned char>(digits.front())) != 0) {
            tokens_.refuse("a number");
        }
        tokens_.take();
        return value;
    }

    std::string_view quoted() {
        if (tokens_.peek().size() < 2 || !tokens_.peek().starts_with('"')) {
            tokens_.refuse("text in quotes");
        }
        const std::string_view token = tokens_.take();
        return token.substr(1, token.size() - 2);
    }

    std::string_view number_format() {
        const std::string_view token = tokens_.peek();
        const bool has_decimals =
            token.starts_with(R"("0.0)") && token.find_first_not_of('0', 3) == token.size() - 1;
        if (token != R"("0")" && !has_decimals) {
            tokens_.refuse(
                R"(a format such as "0" or "0.00"; no other kind is supported)",
                token.starts_with('"') ? perfdata::Errc::limit_exceeded : perfdata::Errc::invalid_argument);
        }
        return quoted();
    }

    template <typename Meaning, std::size_t count>
    Meaning choose(const std::array<Choice<Meaning>, count>& choices, std::string_view expected) {
        for (const auto& [word, meaning] : choices) {
            if (tokens_.accept(word)) {
                return meaning;
            }
        }
        tokens_.refuse(expected);
    }

    Tokens tokens_;
};

}  // namespace

UserTables parse_options_file(std::string_view text, std::string_view path) {
    return Parser{text, path}.tables();
}

}  // namespace pdstat::jstat
