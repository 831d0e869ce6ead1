// How the CPU time of workers and pools is shared out among collectors.
#include <pthread.h>

#include <future>
#include <latch>

#include "collectors/worker_meter.hpp"
#include "tests/unit/writer/monitored.hpp"

using namespace perfdata;
using namespace testing;

TEST_CASE("dedicated workers are read only when the collector changes, and a shared pool in every hook") {
    const auto readings_for = [](bool dedicated) {
        detail::WorkerMeter meter{};
        int readings = 0;
        std::chrono::nanoseconds total{};
        const auto read = [&] { return ++readings, total; };
        for (const detail::CollectorNumber collector : {0U, 0U, 0U, 1U, 1U, 0U}) {
            meter.begin(collector, read);
            total += collector == 0 ? 1ms : 10ms;
            meter.end(collector, dedicated, read);
        }
        meter.book(total);
        CHECK(meter.charged[0] == 4ms);
        CHECK(meter.charged[1] == 20ms);
        return readings;
    };
    CHECK(readings_for(true) == 3);
    CHECK(readings_for(false) == 12);
}

TEST_CASE_FIXTURE(Monitored, "collectors that take turns with dedicated workers each get their own time") {
    const Collector full = gc.collector(CollectorKind::full, "Compact");
    const CpuGroup workers = gc.cpu_group(ThreadGroup::gc_parallel_workers);
    warm_up_threads(gc);
    std::chrono::nanoseconds in_young{};
    std::chrono::nanoseconds in_full{};
    for (const Collector* collector : std::array<const Collector*, 5>{&young, &young, &full, &young, &full}) {
        const PauseScope pause{*collector, "Test"};
        (collector == &young ? in_young : in_full) += burn_as(workers, collector == &young ? 20ms : 50ms);
    }
    std::jthread{[&] {
        workers.join();
        const AssistScope between_pauses{marker};
        burn(30ms);
    }}.join();
    CHECK(is_about(young.statistics().cpu_time, in_young));
    CHECK(is_about(full.statistics().cpu_time, in_full));
    CHECK(is_about(marker.statistics().cpu_time, 30ms));
    CHECK(is_about(gc.gc_cpu_time(), in_young + in_full + 30ms));
}

TEST_CASE_FIXTURE(Monitored,
                  "a shared pool counts as GC work only during pauses, and once when they overlap") {
    const CpuGroup pool = gc.cpu_group("helpers");
    const Collector full = gc.collector(CollectorKind::full, "Compact", {.pause_workers = pool});
    const Collector other_heaps = gc.thread_heap().collector(full);
    burn_as(pool, 50ms);
    {
        const PauseScope pause{full, "Test"};
        const PauseScope elsewhere{other_heaps, "Test"};
        burn_as(pool, 30ms);
        CHECK(is_about(gc.gc_cpu_time(), 29ms));
    }
    burn_as(pool, 50ms);
    const Snapshot& snapshot = publish();
    CHECK(is_about(time_of(snapshot, "sun.gc.cpu_time"), 29ms));
    CHECK(is_about(time_of(snapshot, "sun.gc.collector.1.cpu_time"), 29ms));
    CHECK(is_about(time_of(snapshot, "sun.threads.cpu_time.helpers"), 99ms));
}

TEST_CASE_FIXTURE(Monitored, "what a pool's thread did before it was found is not charged to an open pause") {
    const CpuGroup pool = gc.cpu_group("helpers");
    const Collector full = gc.collector(CollectorKind::full, "Compact", {.pause_workers = pool});
    const PauseScope pause{full, "Test"};
    std::jthread{[&] {
        burn(40ms);
        pool.join();
    }}.join();
    CHECK(is_about(gc.gc_cpu_time(), 0ms));
    CHECK(is_about(pool.cpu_time(), 40ms));
}

TEST_CASE_FIXTURE(Monitored, "a group scope moves a thread's time out of its own group, and scopes nest") {
    const CpuGroup pool = gc.cpu_group("helpers");
    const CpuGroup marking = gc.cpu_group(ThreadGroup::gc_conc_mark);
    std::jthread{[&] {
        pool.join();
        burn(20ms);
        const GroupScope task{marking};
        burn(40ms);
        const GroupScope again{marking};
        const GroupScope back{pool};
        burn(60ms);
    }}.join();
    CHECK(is_about(marking.cpu_time(), 39ms));
    CHECK(is_about(pool.cpu_time(), 79ms));
    CHECK(gc.gc_cpu_time() == marking.cpu_time());
}

TEST_CASE_FIXTURE(Monitored, "a pause whose collector is named at its end is all that collector's") {
    const Collector full = gc.collector(CollectorKind::full, "Compact");
    const CpuGroup workers = gc.cpu_group(ThreadGroup::gc_parallel_workers);
    warm_up_threads(gc);
    {
        const PauseScope pause{young, "Before"};
    }
    gc.main_heap().begin_pause("Undecided");
    burn(20ms);
    auto burnt = 20ms + burn_as(workers, 40ms);
    const auto before_publishing = own_cpu_time();
    CHECK(publish().text("sun.gc.cause") == "Undecided");
    burnt += own_cpu_time() - before_publishing;
    CHECK(gc.pauses().in_progress);
    CHECK(is_about(gc.gc_cpu_time(), burnt));
    gc.main_heap().end_pause(full);
    gc.main_heap().end_pause(full);

    CHECK(young.statistics().invocations == 1);
    CHECK(is_about(young.statistics().cpu_time, 0ms));
    CHECK(full.statistics().invocations == 1);
    CHECK(full.statistics().pause_time + young.statistics().pause_time == gc.total_pause_duration());
    CHECK(is_about(full.statistics().cpu_time, burnt));
    CHECK(is_about(gc.gc_cpu_time(), burnt));
}

TEST_CASE("threads are adopted by name, those that start or are named later too") {
    const Monitored monitored{{.period = 10ms}};
    const CpuGroup group = monitored.gc.cpu_group("gc_named");
    std::latch may_exit{1};
    const auto start = [&](const char* name) {
        std::promise<void> named;
        const std::future<void> done = named.get_future();
        std::jthread thread{[&, name, named = std::move(named)]() mutable {
            burn(30ms);
            ::pthread_setname_np(::pthread_self(), name);
            named.set_value();
            may_exit.wait();
        }};
        done.wait();
        return thread;
    };
    const std::jthread first = start("sweeper 1");
    const std::jthread stranger = start("other");
    group.adopt_named("sweeper");
    CHECK(is_about(group.cpu_time(), 30ms));
    const std::jthread later = start("sweeper 2");
    CHECK(eventually([&] { return is_about(group.cpu_time(), 60ms); }));
    may_exit.count_down();
    CHECK(error_of([&] { group.adopt_named("a name of 16 byte"); }) == Errc::invalid_argument);
    CHECK(error_of([&] { group.adopt_named(""); }) == Errc::invalid_argument);
}
