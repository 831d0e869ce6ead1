#include <doctest/doctest.h>

#include "jstat_like/analysis/pause_summary.hpp"
#include "jstat_like/analysis/rates.hpp"
#include "jstat_like/analysis/saturation.hpp"

namespace {

using namespace pdstat;
using namespace std::chrono_literals;
using doctest::Approx;

template <typename Value>
Figure<Value> known(const MaybeFigure<Value>& figure) {
    REQUIRE(figure);
    return figure.value_or(Figure<Value>{});
}

/// A process on two CPUs that has never waited for one, and whose pauses run on one thread.
Sample totals(double uptime, double process, double stopped) {
    const Figure paused{Seconds{stopped}};
    return {.uptime = Seconds{uptime},
            .cpu = {.process = Seconds{process}, .gc = paused, .pause_workers = paused.value},
            .scheduling = {.cpus = 2, .limit = 2, .waited = Tally<Seconds>{}, .cpus_busy = Seconds{process}},
            .stops = {.paused = paused, .stopped = paused}};
}

Load alone(double cpus, double limit, double used, double used_in_stops, double stopped) {
    return {cpus, limit, used, used_in_stops, {stopped}, Figure{0.0}, used};
}

TEST_CASE("saturation adds the time stopped to the CPU used outside stops") {
    CHECK(saturation(alone(2, 2, 1.4, 0.58, 0.58)).value == Approx(0.99));
    CHECK(saturation(alone(4, 4, 2, 0.8, 0.2)).value == Approx(0.5));
}

TEST_CASE("a stop on one thread forfeits no quota") {
    CHECK(saturation(alone(4, 1.5, 0.75, 0.3, 0.3)).value == Approx(0.5));
    CHECK(saturation(alone(8, 1, 0.9, 0.8, 0.1)).value == Approx(0.9));
}

TEST_CASE("a wait counts as far as neighbours had the CPUs") {
    Load load = alone(2, 2, 0.4, 0, 0);
    load.waited = Figure{1.6};
    CHECK(saturation(load).value == Approx(0.2));
    CHECK(saturation(load).bound == Bound::exact);
    CHECK(known(starvation(load)).value == 0);
    load.cpus_busy = 1.8;
    CHECK(saturation(load).value == Approx(0.9));
    CHECK(saturation(load).bound == Bound::estimate);
    CHECK(known(starvation(load)).value == Approx(0.7));
}

TEST_CASE("a wait counts as far as others in the cgroup had the quota") {
    Load load = alone(64, 0.5, 0.1, 0, 0);
    load.waited = Figure{0.9};
    load.quota_exhausted = 0.2;
    CHECK(saturation(load).value == Approx(0.2));
    CHECK(saturation(load).bound == Bound::exact);
    load.quota_exhausted = 0.9;
    CHECK(saturation(load).value == Approx(0.9));
    CHECK(saturation(load).bound == Bound::upper);
    CHECK(known(starvation(load)).value == Approx(0.7));
}

TEST_CASE("stops that last long because others had the quota make saturation an upper bound") {
    Load load = alone(2, 0.5, 0.05, 0.04, 0.95);
    load.waited = Figure{0.9};
    load.quota_exhausted = 0.8;
    CHECK(saturation(load).value > 0.95);
    CHECK(saturation(load).bound == Bound::upper);
}

TEST_CASE("the wait for a stop to begin takes all the CPUs from the application") {
    Load load = alone(2, 2, 0.25, 0.2, 0.7);
    load.waited = Figure{0.75};
    load.cpus_busy = 2;
    CHECK(saturation(load).value == Approx(0.8));
    load.reaching_stops = 0.1;
    CHECK(saturation(load).value == Approx(0.85));
    load.stops_on_one_thread = true;
    CHECK(saturation(load).value == Approx(0.9));
    load.cpus_busy = load.used;
    CHECK(saturation(load).value == Approx(0.725));
}

TEST_CASE("the time for which allocation stalls is saturated") {
    Load load = alone(2, 2, 1, 0, 0);
    load.allocation_stalled = 0.9;
    CHECK(saturation(load).value == Approx(0.95));
    CHECK(saturation(load).bound == Bound::estimate);
}

TEST_CASE("saturation is a lower bound where something that adds to it is not known") {
    Load load = alone(2, 2, 1, 0, 0);
    CHECK(saturation(load).bound == Bound::exact);
    load.has_hidden_delays = true;
    CHECK(saturation(load).bound == Bound::lower);

    Sample first = totals(100, 50, 0);
    first.scheduling.waited = Tally<Seconds>{30s};
    CHECK(known(rates_between(nullptr, first).saturation).bound == Bound::lower);
    CHECK_FALSE(rates_between(nullptr, first).starved);

    Sample second = totals(101, 51, 0);
    second.scheduling.waited = Tally<Seconds>{30s, 1};
    CHECK(known(rates_between(&first, second).starved).bound == Bound::lower);
    Sample third = totals(102, 52, 0);
    third.scheduling.waited = second.scheduling.waited;
    CHECK(known(rates_between(&second, third).starved).bound == Bound::exact);
}

TEST_CASE("shares cover the time since the sample before") {
    RateMeter meter;
    CHECK(known(meter.next(totals(100, 200, 50)).paused).value == Approx(0.5));
    const Rates rates = meter.next(totals(110, 205, 51));
    CHECK(known(rates.paused).value == Approx(0.1));
    CHECK(known(rates.gc_cpu).value == Approx(0.2));
    CHECK(known(rates.saturation).value == Approx(0.3));

    const Rates idle = meter.next(totals(120, 205, 51));
    CHECK_FALSE(idle.gc_cpu);
    CHECK(idle.is_idle());
    CHECK(known(idle.saturation).value == 0);
}

TEST_CASE("a total that has only just become known gives no share") {
    Sample first = totals(100, 200, 50);
    first.cpu.gc.reset();
    CHECK_FALSE(rates_between(&first, totals(101, 201, 50)).gc_cpu);
}

TEST_CASE("another program's totals are not compared with the last one's") {
    RateMeter meter;
    std::ignore = meter.next(totals(100, 200, 50));
    Sample next = totals(101, 201, 0.5);
    next.key.program = 1;
    CHECK(meter.next(next).since_start);
}

TEST_CASE("an allocation total that moves at collections is divided by the time between those") {
    Sample first = totals(10, 1, 0);
    Sample second = totals(11, 1, 0);
    first.memory.allocated = Allocation{{1000, 1}, 6s};
    second.memory.allocated = first.memory.allocated;
    CHECK_FALSE(rates_between(&first, second).allocated_per_second);
    second.memory.allocated = Allocation{{6000, 2}, 11s};
    CHECK(rates_between(&first, second).allocated_per_second == Figure{1000.0, Bound::lower});
}

TEST_CASE("percentiles of single pauses are exact to a part in a thousand") {
    PauseSummary summary;
    for (int millis = 200; millis > 0; --millis) {
        summary.add({.length = {millis * 1ms}});
    }
    CHECK(summary.count() == 200);
    CHECK(summary.total().value / 1ms == Approx(20100));
    CHECK(known(summary.percentile(0.5)).value / 1ms == Approx(100).epsilon(0.001));
    CHECK(known(summary.percentile(0.99)).value / 1ms == Approx(198).epsilon(0.001));
    CHECK(known(summary.longest()).bound == Bound::exact);
}

TEST_CASE("a percentile that merged pauses leave open is an upper bound") {
    PauseSummary summary;
    for (const auto length : {8ms, 8ms, 8ms, 8ms, 8ms, 64ms}) {
        summary.add({.length = {length}});
    }
    summary.add({.length = {4ms}, .count = 2});
    CHECK(known(summary.percentile(0.5)).bound == Bound::exact);
    CHECK(known(summary.longest()).bound == Bound::exact);
    summary.add({.length = {125ms}, .count = 3});
    CHECK(known(summary.longest()) == Figure<Seconds>{125ms, Bound::upper});
}

TEST_CASE("a histogram says when it has had to guess") {
    PauseHistogram pauses;
    pauses.add({.length = {3ms}});
    CHECK(pauses.histogram().buckets.at(4).count == 0);
    CHECK(pauses.histogram().buckets.at(5).count == 1);
    CHECK(pauses.bound() == Bound::exact);
    pauses.add({.length = {8ms}, .count = 4});
    CHECK(pauses.histogram().count == 5);
    CHECK(pauses.bound() == Bound::estimate);
}

}  // namespace
