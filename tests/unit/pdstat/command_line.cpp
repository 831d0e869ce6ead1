#include <doctest/doctest.h>
#include <perfdata/error.hpp>

#include <tuple>

#include "jstat_like/common/schedule.hpp"
#include "jstat_like/common/vmid.hpp"

using namespace pdstat;
using namespace std::chrono_literals;

TEST_CASE("intervals are exact") {
    CHECK(parse_interval("250") == 250ms);
    CHECK(parse_interval("+250ms") == 250ms);
    CHECK(parse_interval("1.5s") == 1500ms);
    CHECK(parse_interval(".1s") == 100ms);
    CHECK(parse_interval("0.25MS") == 250us);
    CHECK(parse_interval("1S") == 1s);
    CHECK(parse_interval("1.5m") == 90s);
    CHECK(parse_interval("-0.5s") == -500ms);
    CHECK(parse_interval("2147483647s") == 2147483647s);
    for (const char* word :
         {"", "s", ".", "0.5", "40000d", "1sec", "1,5s", "1.5.2", "1e3", "+-1", "2147483648"}) {
        CAPTURE(word);
        CHECK_THROWS_AS(std::ignore = parse_interval(word), perfdata::Error);
    }
}

TEST_CASE("a duration needs a unit") {
    CHECK(parse_duration("2h") == 2h);
    CHECK(parse_duration("7D") == 168h);
    CHECK_THROWS_WITH(std::ignore = parse_duration("10"), doctest::Contains("as in 10s"));
    CHECK_THROWS_WITH(std::ignore = parse_interval("0.5"), doctest::Contains("as in 0.5s"));
    CHECK_THROWS_WITH(std::ignore = parse_duration("0s"), doctest::Contains("longer than zero"));
}

TEST_CASE("a missing interval means one sample and a missing count no end") {
    CHECK(parse_schedule("", "").count == 1);
    CHECK(parse_schedule("-1", "-1").count == 1);
    CHECK(parse_schedule("-1", "3").count == 3);
    CHECK(parse_schedule("-5", "3").interval == 0s);
    CHECK_FALSE(parse_schedule("1s", "").count);
    CHECK_FALSE(parse_schedule("1s", "0").count);
}

TEST_CASE("VMIDs are pids or paths") {
    CHECK(parse_vmid("local://+0123@localhost?mode=r") == Vmid{123});
    CHECK(parse_vmid("file:///a%20b/%25") == Vmid{"/a b/%"});
    for (const char* word : {"Main", "-1", "/some/path", "12a", "99999999999"}) {
        CAPTURE(word);
        CHECK_FALSE(parse_vmid(word));
    }
    for (const char* word :
         {"0", "1@localhost", "rmi://1@host:1099", "file:x", "file://host/x", "file:/%2", "file:/%00"}) {
        CAPTURE(word);
        CHECK_THROWS_AS(std::ignore = parse_vmid(word), perfdata::Error);
    }
}
