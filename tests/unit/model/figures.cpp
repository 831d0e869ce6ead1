#include <doctest/doctest.h>

#include "jstat_like/model/pauses.hpp"
#include "jstat_like/model/ratios.hpp"
#include "tests/support/region_builder.hpp"

namespace {

using namespace pdstat;
using namespace std::chrono_literals;
using doctest::Approx;

/// Feeds a PauseMeter one collector's counters, in milliseconds.
class OneCollector {
public:
    struct Values {
        int finished, entry, exit;
    };

    /// The pause total in milliseconds.
    double at(std::chrono::milliseconds now, std::chrono::milliseconds jvm_age, Values values) {
        const auto& names = perfdata::names::collectors[1];
        testing::RegionBuilder region;
        region.add(perfdata::names::frequency, 1000);
        region.add(names.time, values.finished);
        region.add(names.last_entry_time, values.entry);
        region.add(names.last_exit_time, values.exit);
        const auto snapshot = testing::parse_region(region.bytes());
        const Moment moment{std::chrono::steady_clock::time_point{now}, jvm_age};
        return meter_.pauses(Counters{snapshot}, Collector::serial, moment).value_or(Pauses{}).total / 1ms;
    }

private:
    PauseMeter meter_;
};

TEST_CASE("the pause total holds while a pause's end is only half published") {
    OneCollector jvm;
    CHECK(jvm.at(0ms, 1300ms, {.finished = 50, .entry = 1000, .exit = 900}) == Approx(350));
    CHECK(jvm.at(100ms, 1400ms, {.finished = 50, .entry = 1000, .exit = 900}) == Approx(450));
    CHECK(jvm.at(200ms, 1500ms, {.finished = 50, .entry = 1000, .exit = 1500}) == Approx(450));
    CHECK(jvm.at(300ms, 1600ms, {.finished = 550, .entry = 1000, .exit = 1500}) == Approx(550));
}

TEST_CASE("a wall clock that is set does not lengthen or stop a pause in progress") {
    OneCollector jvm;
    CHECK(jvm.at(0ms, 1000ms, {.finished = 0, .entry = 0, .exit = 0}) == 0);
    CHECK(jvm.at(100ms, 1h, {.finished = 0, .entry = 1050, .exit = 0}) == Approx(100));
    CHECK(jvm.at(200ms, -1h, {.finished = 0, .entry = 1050, .exit = 0}) == Approx(200));
}

Metrics totals(double uptime, double process, double paused, double limit, const char* group,
               double in_group) {
    return {
        .uptime = Seconds{uptime},
        .pauses = Pauses{.total = Seconds{paused}},
        .cpu = {.process = Seconds{process}, .gc = Seconds{in_group}, .groups = {{group, Seconds{in_group}}}},
        .cpu_limit = limit};
}

double saturation(Metrics metrics, int cpus) {
    RatioMeter{}.measure(metrics, cpus);
    return metrics.ratios.saturation.value_or(-1);
}

TEST_CASE("saturation adds the time paused to the CPU used outside pauses") {
    CHECK(saturation(totals(100, 140, 58, 2, "vm", 58), 2) == Approx(0.99));
    CHECK(saturation(totals(100, 200, 20, 4, "gc_parallel_workers", 80), 4) == Approx(0.5));
}

TEST_CASE("concurrent GC work counts as outside pauses") {
    CHECK(saturation(totals(100, 200, 10, 4, "gc_conc_mark", 100), 4) == Approx(0.575));
    CHECK(saturation(totals(100, 200, 1, 4, "gc_workers", 100), 4) == Approx(0.5));
}

TEST_CASE("a quota that parallel pauses use up is saturated") {
    CHECK(saturation(totals(100, 100, 10, 1, "gc_parallel_workers", 80), 8) == Approx(1));
}

TEST_CASE("ratios cover the time since the sample before") {
    RatioMeter meter;
    Metrics first = totals(100, 200, 50, 2, "vm", 50);
    Metrics second = totals(110, 205, 51, 2, "vm", 51);
    meter.measure(first, 2);
    meter.measure(second, 2);
    CHECK(second.ratios.pause == Approx(0.1));
    CHECK(second.ratios.gc_cpu == Approx(0.2));
    CHECK(second.ratios.saturation == Approx(0.3));

    Metrics idle = totals(120, 205, 51, 2, "vm", 51);
    meter.measure(idle, 2);
    CHECK_FALSE(idle.ratios.gc_cpu);
    CHECK(idle.ratios.saturation == 0);
}

}  // namespace
