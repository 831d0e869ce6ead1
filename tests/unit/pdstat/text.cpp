#include "jstat_like/common/text.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <cstdint>
#include <vector>

#include "jstat_like/common/csv.hpp"
#include "jstat_like/common/json.hpp"

using namespace pdstat;

TEST_CASE("nothing that steers a terminal is printable") {
    CHECK(printable("plain é 日本 😀 \\") == "plain é 日本 😀 \\");
    CHECK(printable("\x1b[2J\a\n\r\t\x7f") == R"(\x1b[2J\x07\n\r\t\x7f)");
    CHECK(printable("\xc2\x9b|\x9b|\xe2\x82") == R"(\u009b|\x9b|\xe2\x82)");
    CHECK(printable(std::string{'\xe2', '\x80', '\xae'}) == R"(\u202e)");
    CHECK(printable("\xc0\x9b \xe0\x80\x9b") == R"(\xc0\x9b \xe0\x80\x9b)");
}

TEST_CASE("malformed UTF-8 becomes replacement characters") {
    CHECK(valid_utf8("a\n\xff é \xe2\x82") == "a\n\uFFFD é \uFFFD");
    CHECK(valid_utf8("\xed\xa0\x80|\xf4\x90") == "\uFFFD|\uFFFD\uFFFD");
}

TEST_CASE("a CSV cell is never a formula") {
    CHECK(csv_cell("G1 Evacuation Pause") == "G1 Evacuation Pause");
    CHECK(csv_cell("a,\"b\"") == R"("a,""b""")");
    CHECK(csv_cell("x;=1") == "\"x;=1\"");
    for (const std::string formula : {"=1", "+1", "-1", "@SUM(A1)", " =1"}) {
        CHECK(csv_cell(formula).substr(1) == formula);
        CHECK(csv_cell(formula).front() == '\'');
    }
    CHECK(csv_cell("\t=1") == "\"'\t=1\"");
}

TEST_CASE("JSON keeps its order and has null for what is unknown") {
    const std::vector<std::string> words{"a", "\xff\x1b"};
    static constexpr std::optional<int> none;
    CHECK(
        JsonObject{}
            .add("z", INT64_MIN)
            .add("none", none)
            .add("nan", std::nan(""))
            .add("inner", JsonObject{}.add("yes", true).add("half", 0.5))
            .add("words", words)
            .text() ==
        R"({"z":-9223372036854775808,"none":null,"nan":null,"inner":{"yes":true,"half":0.5},"words":["a","\ufffd\u001b"]})");
}
