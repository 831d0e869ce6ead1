#include <perfdata/perfdata.h>
#include <unistd.h>

#include <string>

#include "tests/unit/writer/monitored.hpp"

using namespace perfdata;
using namespace testing;

TEST_CASE_FIXTURE(Monitored, "a thread's heap counts its collections, but stops nobody else") {
    const Collector first = gc.thread_heap().collector(young);
    const Collector second = gc.thread_heap().collector(young);
    const auto before = std::chrono::steady_clock::now();
    first.begin_pause("Worker");
    second.begin_pause("Worker");
    const auto begun = std::chrono::steady_clock::now();
    burn(5ms);
    CHECK(number(publish(), "sun.gc.pause.in_progress") == 0);
    const auto least = std::chrono::steady_clock::now() - begun;
    first.end_pause();
    second.end_pause();
    const auto most = std::chrono::steady_clock::now() - before;

    const Snapshot& snapshot = publish();
    CHECK(number(snapshot, "sun.gc.collector.0.invocations") == 2);
    CHECK(time_of(snapshot, "sun.gc.collector.0.time") >= 2 * least);
    CHECK(time_of(snapshot, "sun.gc.collector.0.time") <= 2 * most);
    CHECK(time_of(snapshot, "sun.gc.collector.0.time") == young.statistics().pause_time);
    CHECK(snapshot.text("sun.gc.lastCause") == "Worker");
    CHECK(number(snapshot, "sun.gc.total_pause_time") == 0);
    CHECK(number(snapshot, "sun.gc.pause.count") == 0);
}

TEST_CASE_FIXTURE(Monitored, "the sizes of heaps add up, and go when a heap ends, but its totals stay") {
    const auto fill = [&](const Heap& heap) {
        heap.space(Space::old, "code").update(1, 10);
        heap.space(Space::old, "large").update(2, 20);
        heap.set_max(100);
        heap.add_allocated(7);
    };
    fill(gc.main_heap());
    for (const std::int64_t round : {1, 2}) {
        {
            const Heap heap = gc.thread_heap();
            CHECK(publish().integer("sun.gc.heap.maxCapacity").value_or(0) == 0);
            fill(heap);
            heap.collector(young).begin_pause("Cut short");
            const Snapshot& snapshot = publish();
            CHECK(number(snapshot, "sun.gc.space.code.used") == 2);
            CHECK(snapshot.text("sun.gc.space.code.area") == "old");
            CHECK(number(snapshot, "sun.gc.generation.1.space.0.used") == 6);
            CHECK(number(snapshot, "sun.gc.generation.1.capacity") == 60);
            CHECK(number(snapshot, "sun.gc.heap.maxCapacity") == 200);
        }
        const Snapshot& snapshot = publish();
        CHECK(number(snapshot, "sun.gc.space.large.capacity") == 20);
        CHECK(number(snapshot, "sun.gc.heap.maxCapacity") == 100);
        CHECK(number(snapshot, "sun.gc.heap.allocated") == 7 + 7 * round);
        CHECK(number(snapshot, "sun.gc.collector.0.invocations") == round);
        CHECK(snapshot.text("sun.gc.cause") == "No GC");
    }
}

TEST_CASE_FIXTURE(Monitored, "a mistake in declaring a space is refused") {
    const Heap heap = gc.main_heap();
    const auto error_for = [&](Space kind, const std::string& name) {
        return error_of([&] { std::ignore = heap.space(kind, name); });
    };
    CHECK_FALSE(error_for(Space::old, "code"));
    CHECK(error_for(Space::old, "code") == Errc::duplicate_name);
    CHECK(error_for(Space::eden, "code") == Errc::invalid_argument);
    CHECK(error_for(Space::old, "a.b") == Errc::invalid_argument);
    CHECK(error_for(Space::old, "") == Errc::invalid_argument);
    for (int number = 1; number < 64; ++number) {
        REQUIRE_FALSE(error_for(Space::old, std::to_string(number)));
    }
    CHECK(error_for(Space::old, "one_more") == Errc::limit_exceeded);
}

TEST_CASE("from C, scopes overlap, and a thread's heap comes and goes") {
    perfdata_region* region = nullptr;
    perfdata_gc* gc = nullptr;
    perfdata_collector* young = nullptr;
    REQUIRE(perfdata_region_open(nullptr, &region) == PERFDATA_OK);
    REQUIRE(perfdata_gc_create(region, &gc) == PERFDATA_OK);
    REQUIRE(perfdata_collector_create(gc, PERFDATA_COLLECTOR_YOUNG, "Copy", nullptr, &young) == PERFDATA_OK);
    perfdata_scope first;
    perfdata_scope second;
    perfdata_scope_begin_pause(&first, young, "First");
    perfdata_scope_begin_pause(&second, young, "Second");
    perfdata_scope_end(&first);
    perfdata_scope_end(&first);
    CHECK(perfdata_gc_pauses(gc).in_progress);
    perfdata_scope_end(&second);
    perfdata_scope_begin_assist(&first, nullptr);
    perfdata_scope_end(&first);
    CHECK(perfdata_collector_read(young).invocations == 2);

    perfdata_cpu_group* sweepers = nullptr;
    REQUIRE(perfdata_cpu_group_create(gc, "gc_sweepers", &sweepers) == PERFDATA_OK);
    perfdata_scope_begin_group(&first, sweepers);
    burn(20ms);
    perfdata_scope_end(&first);
    CHECK(is_about(std::chrono::nanoseconds{perfdata_cpu_group_time(sweepers)}, 20ms));

    perfdata_heap* heap = nullptr;
    perfdata_collector* own = nullptr;
    perfdata_space* space = nullptr;
    REQUIRE(perfdata_thread_heap_create(gc, &heap) == PERFDATA_OK);
    REQUIRE(perfdata_heap_collector(heap, young, &own) == PERFDATA_OK);
    REQUIRE(perfdata_heap_space(heap, PERFDATA_SPACE_EDEN, "nursery", &space) == PERFDATA_OK);
    perfdata_pause_begin(own, "Worker");
    perfdata_space_update(space, 3, 4);
    perfdata_pause_end(own);
    Reader reader = Reader::attach(::getpid());
    perfdata_region_publish(region);
    CHECK(number(reader.sample(), "sun.gc.space.nursery.used") == 3);
    perfdata_thread_heap_close(heap);
    perfdata_region_publish(region);
    CHECK(number(reader.sample(), "sun.gc.space.nursery.used") == 0);
    CHECK(number(reader.sample(), "sun.gc.collector.0.invocations") == 3);
    CHECK(number(reader.sample(), "sun.gc.pause.count") == 1);
    perfdata_region_close(region);
}
