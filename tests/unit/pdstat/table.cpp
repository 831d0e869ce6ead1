#include "jstat_like/views/table.hpp"

#include <doctest/doctest.h>

#include "jstat_like/views/figure_text.hpp"

namespace {

using namespace pdstat;

std::vector<Field> example_row(const std::string& name, const MaybeFigure<double>& share) {
    Field text = column(field("name", name), "NAME", name, 0);
    text.align_left = true;
    Field nested = field("gc", share);
    nested.parent = "cpu";
    return {text, column(field("share", share), "PART", share ? "50" : "-", 0), nested};
}

TEST_CASE("each format marks a bound, and leaves an exact figure unmarked") {
    const auto bounded = example_row("a", Figure{0.5, Bound::lower});
    CHECK(RowPrinter{RowFormat::table}.lines(bounded) == "NAME PART\na    >=50\n");
    CHECK(RowPrinter{RowFormat::json}.lines(bounded) ==
          R"({"name":"a","share":0.5,"cpu":{"gc":0.5},"bounds":{"share":"lower","cpu.gc":"lower"}})"
          "\n");
    CHECK(RowPrinter{RowFormat::csv}.lines(bounded) ==
          "name,share,gc_cpu,bounds\na,0.5,0.5,share=lower gc_cpu=lower\n");
    CHECK(RowPrinter{RowFormat::json}.lines(example_row("a", std::nullopt)) ==
          R"({"name":"a","share":null,"cpu":{"gc":null}})"
          "\n");
}

TEST_CASE("a very short pause is not shown as none") {
    CHECK(time_text(Seconds{0.000012}) == "0.012ms");
    CHECK(time_text(Seconds{0.0012}) == "1.2ms");
    CHECK(time_text(Seconds{}) == "0.0ms");
}

TEST_CASE("a target's text stays text in each format") {
    const auto row = example_row("=1,\x1b", std::nullopt);
    CHECK(RowPrinter{RowFormat::table}.lines(row).ends_with("=1,\\x1b    -\n"));
    CHECK(RowPrinter{RowFormat::csv}.lines(row).ends_with("\"'=1,\x1b\",,,\n"));
    CHECK(RowPrinter{RowFormat::json}.lines(row).starts_with(R"({"name":"=1,\u001b")"));
}

TEST_CASE("a table repeats its header only when a column has to widen") {
    RowPrinter printer{RowFormat::table};
    CHECK(printer.lines(example_row("abc", std::nullopt)) == "NAME PART\nabc     -\n");
    CHECK(printer.lines(example_row("ab", std::nullopt)) == "ab      -\n");
    CHECK(printer.lines(example_row("\u65e5\u672c\u8a9e", std::nullopt)) ==
          "NAME   PART\n\u65e5\u672c\u8a9e    -\n");
}

}  // namespace
