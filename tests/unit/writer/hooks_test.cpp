#include <stdexcept>
#include <string>

#include "tests/unit/writer/monitored.hpp"

using namespace perfdata;
using namespace testing;

TEST_CASE_FIXTURE(Monitored, "a pause cut short by an exception is still charged, and shows its cause") {
    const auto failing_collection = [&] {
        const PauseScope pause{young, "Allocation Failure"};
        CHECK(publish().text("sun.gc.cause") == "Allocation Failure");
        burn(3ms);
        throw std::bad_alloc{};
    };
    CHECK_THROWS_AS(failing_collection(), std::bad_alloc);
    const Snapshot& snapshot = publish();
    CHECK(snapshot.text("sun.gc.cause") == "No GC");
    CHECK(snapshot.text("sun.gc.lastCause") == "Allocation Failure");
    CHECK(snapshot.text("sun.gc.collector.0.name") == "Copy");
    CHECK(number(snapshot, "sun.gc.collector.0.invocations") == 1);
    CHECK(time_of(snapshot, "sun.gc.collector.0.time") >= 2ms);
    CHECK_FALSE(snapshot.find("sun.gc.collector.1.name"));
}

TEST_CASE_FIXTURE(Monitored, "the process gets the figures that a reader gets") {
    for (const auto length : {1ms, 4ms, 2ms}) {
        const PauseScope pause{young, "Test"};
        burn(length);
    }
    const Snapshot& snapshot = publish();
    const PauseStatistics pauses = gc.pauses();
    CHECK(gc.total_pause_duration() > pauses.longest);
    CHECK(gc.total_pause_duration() == time_of(snapshot, "sun.gc.total_pause_time"));
    CHECK(pauses.count == 3);
    CHECK(pauses.count == number(snapshot, "sun.gc.pause.count"));
    CHECK(pauses.longest == time_of(snapshot, "sun.gc.pause.longest"));
    CHECK(pauses.at_most[4] == number(snapshot, "sun.gc.pause.le.2500000"));
    CHECK(gc.gc_cpu_time() == time_of(snapshot, "sun.gc.cpu_time"));
    CHECK(young.statistics().invocations == 3);
    CHECK(young.statistics().pause_time == time_of(snapshot, "sun.gc.collector.0.time"));
    CHECK(young.statistics().cpu_time == time_of(snapshot, "sun.gc.collector.0.cpu_time"));
}

TEST_CASE("in a pause of a second, a reader sees the total grow" * doctest::test_suite("quiet")) {
    Monitored monitored{{}};
    const PauseScope pause{monitored.young, "Long"};
    int rises = 0;
    std::chrono::nanoseconds seen{};
    CHECK(eventually([&] {
        const auto total = monitored.reader.sample().integer("sun.gc.total_pause_time").value_or(0);
        rises += total > seen.count() ? 1 : 0;
        seen = std::chrono::nanoseconds{total};
        return seen >= 1s;
    }));
    CHECK(rises >= 5);
    CHECK(number(monitored.reader.sample(), "sun.gc.pause.in_progress") == 1);
}

TEST_CASE_FIXTURE(Monitored, "unbalanced begins and ends leave the totals right") {
    young.end_pause();
    young.end_concurrent_phase();
    CHECK(gc.pauses().count == 0);
    CHECK(gc.total_pause_duration() == 0ns);

    const auto before = std::chrono::steady_clock::now();
    young.begin_pause("First");
    young.begin_pause("Again");
    std::jthread{[&] { young.end_pause(); }}.join();
    const auto elapsed = std::chrono::steady_clock::now() - before;
    const PauseStatistics pauses = gc.pauses();
    const std::chrono::nanoseconds cpu_time = gc.gc_cpu_time();
    burn(5ms);
    young.end_pause();
    CHECK_FALSE(pauses.in_progress);
    CHECK(pauses.total <= elapsed);
    CHECK(gc.total_pause_duration() == pauses.total);
    CHECK(gc.gc_cpu_time() == cpu_time);
    CHECK(young.statistics().invocations == 1);

    const PauseScope pause{young, "Scoped"};
    young.end_pause();
    CHECK(gc.pauses().in_progress);
}

TEST_CASE_FIXTURE(Monitored, "a collector can count by hand") {
    const Collector full = gc.collector(CollectorKind::full, "Incremental", {.counting = Counting::by_hand});
    for (int step = 0; step < 3; ++step) {
        const PauseScope pause{full, "Step"};
    }
    full.count_collection();
    CHECK(full.statistics().invocations == 1);
    CHECK(gc.pauses().count == 3);
}

TEST_CASE_FIXTURE(Monitored, "causes past the table's end show as Other") {
    const auto last_cause_after = [&](int cause) {
        {
            const PauseScope pause{young, "Cause " + std::to_string(cause)};
        }
        return std::string{publish().text("sun.gc.lastCause").value_or("")};
    };
    for (int cause = 0; cause < 126; ++cause) {
        REQUIRE(last_cause_after(cause) == "Cause " + std::to_string(cause));
    }
    CHECK(last_cause_after(126) == "Other");
    CHECK(last_cause_after(7) == "Cause 7");
}

TEST_CASE_FIXTURE(Monitored, "a generation is the sum of its spaces, and what the runtime lacks is absent") {
    gc.space(Space::eden, {.min_bytes = 10, .max_bytes = 800}).update(30, 400);
    gc.space(Space::survivor0, {.min_bytes = 1, .max_bytes = 100}).update(5, 50);
    gc.space(Space::old).update(7, 900);
    const Snapshot& snapshot = publish();
    CHECK(number(snapshot, "sun.gc.generation.0.space.0.used") == 30);
    CHECK(number(snapshot, "sun.gc.generation.0.capacity") == 450);
    CHECK(number(snapshot, "sun.gc.generation.0.minCapacity") == 11);
    CHECK(number(snapshot, "sun.gc.generation.0.maxCapacity") == 900);
    CHECK(number(snapshot, "sun.gc.generation.1.space.0.capacity") == 900);
    CHECK_FALSE(snapshot.find("sun.gc.generation.1.maxCapacity"));
    CHECK_FALSE(snapshot.find("sun.gc.metaspace.used"));
}

TEST_CASE_FIXTURE(Monitored, "declaring something twice is an error") {
    std::ignore = gc.space(Space::old);
    CHECK(error_of([&] { std::ignore = gc.space(Space::old); }) == Errc::duplicate_name);
    CHECK(error_of([&] { std::ignore = gc.collector(CollectorKind::young, "Again"); }) ==
          Errc::duplicate_name);
    CHECK(error_of([&] { const GcMonitor second{region}; }) == Errc::duplicate_name);
}

TEST_CASE_FIXTURE(Monitored, "a second monitor is told what it did wrong") {
    CHECK_THROWS_WITH(GcMonitor{region}, doctest::Contains{"already has a GC monitor"});
}

TEST_CASE_FIXTURE(Monitored, "the collector's name and its caveats are published when given") {
    CHECK_FALSE(publish().find("sun.gc.cpu_time_is_lower_bound"));
    gc.set_name("Toy GC");
    gc.declare(Caveat::cpu_time_is_lower_bound);
    gc.declare(Caveat::cpu_time_is_lower_bound);
    const Snapshot& snapshot = publish();
    CHECK(snapshot.text("sun.gc.name") == "Toy GC");
    CHECK(number(snapshot, "sun.gc.cpu_time_is_lower_bound") == 1);
    CHECK_FALSE(snapshot.find("sun.gc.used_is_as_of_last_collection"));
}

TEST_CASE_FIXTURE(Published, "an identity replaces the command line") {
    CHECK(publish().text("sun.rt.javaCommand").value_or("").find("writer_test") != std::string_view::npos);
    publish_identity(region, {.runtime = "Toy VM", .command = "toy.Main x", .options = "-Xtoy"});
    const Snapshot& snapshot = publish();
    CHECK(snapshot.text("sun.rt.javaCommand") == "toy.Main x");
    CHECK(snapshot.text("java.rt.vmArgs") == "-Xtoy");
    CHECK(snapshot.text("java.property.java.vm.name") == "Toy VM");
    CHECK_FALSE(snapshot.find("java.property.java.vm.vendor"));
}
