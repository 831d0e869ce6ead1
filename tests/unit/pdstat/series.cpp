#include <doctest/doctest.h>

#include "jstat_like/views/serve/own_counters.hpp"
#include "tests/support/region_builder.hpp"

namespace {

using namespace pdstat;
using perfdata::Units;
using enum perfdata::Variability;

std::string name_of(std::string_view name, Units units, perfdata::Variability variability) {
    return metric_name({.name = name,
                        .units = units,
                        .variability = variability,
                        .supported = true,
                        .integer = 0,
                        .text = {}});
}

TEST_CASE("a metric name has each suffix once") {
    CHECK(name_of("app.heapUsed", Units::bytes, variable) == "app_heap_used_bytes");
    CHECK(name_of("app.sent.bytes.total", Units::bytes, monotonic) == "app_sent_bytes_total");
    CHECK(name_of("app.wait_total", Units::ticks, monotonic) == "app_wait_seconds_total");
    CHECK(name_of("..a--b..", Units::none, constant) == "a_b");
    CHECK(name_of("\xff", Units::events, monotonic) == "unnamed_total");
}

TEST_CASE("a metric name is never one of another type, nor the exporter's") {
    CHECK(name_of("app.jobs.total", Units::none, variable) == "app_jobs_total_value");
    CHECK(name_of("jvm.gc.cpu", Units::ticks, monotonic) == "app_jvm_gc_cpu_seconds_total");
    CHECK(name_of("up", Units::none, variable) == "app_up");
    CHECK(name_of("2xx", Units::events, monotonic) == "app_2xx_total");
}

TEST_CASE("an application's total does not fall, even when its region is rebuilt") {
    Exposition exposition;
    OwnCounters own;
    const auto page_for = [&](std::int64_t value, bool moved) {
        testing::RegionBuilder region;
        if (moved) {
            region.add("sun.first", 0);
        }
        const std::size_t entry = region.bytes().size();
        region.add("jobs", value, Units::events);
        region.put(entry + offsetof(perfdata::format::EntryHeader, variability),
                   static_cast<std::uint8_t>(monotonic));
        const auto snapshot = testing::parse_region(region.bytes());
        own.add_series(Counters{snapshot}, R"(pid="1")", exposition);
        return exposition.flush().at(0);
    };
    CHECK(page_for(9, false).ends_with("jobs_total{pid=\"1\"} 9\n"));
    CHECK(page_for(4, true).ends_with("jobs_total{pid=\"1\"} 9\n"));
    CHECK(page_for(12, true).ends_with("jobs_total{pid=\"1\"} 12\n"));
}

}  // namespace
