#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <latch>
#include <vector>

#include "tests/unit/writer/monitored.hpp"

using namespace perfdata;
using namespace testing;
using std::chrono::nanoseconds;

TEST_CASE(
    "through a concurrent phase of 3 s with no hook, the counter stays within two periods of the clock" *
    doctest::test_suite("quiet")) {
    Monitored monitored{{}};
    std::promise<clockid_t> clock;
    std::latch may_exit{1};
    const std::jthread worker{[&] {
        monitored.gc.cpu_group(ThreadGroup::gc_conc_mark).join();
        const ConcurrentPhaseScope phase{monitored.marker, "Mark"};
        clock.set_value(os::own_cpu_clock());
        burn(3s);
        may_exit.wait();
    }};
    const clockid_t worker_clock = clock.get_future().get();
    nanoseconds worst_lag{};
    CHECK(eventually([&] {
        const nanoseconds kernel = os::read_cpu_clock(worker_clock).value_or(0ns);
        const auto published = monitored.reader.sample().integer("sun.threads.cpu_time.gc_conc_mark");
        worst_lag = std::max(worst_lag, kernel - nanoseconds{published.value_or(0)});
        return kernel >= 3s;
    }));
    may_exit.count_down();
    CHECK(worst_lag.count() <= nanoseconds{2 * RegionOptions{}.period}.count());
}

TEST_CASE_FIXTURE(Monitored, "a group covers every worker, and keeps the time of those that exit") {
    const CpuGroup workers = gc.cpu_group(ThreadGroup::gc_parallel_workers);
    CHECK_FALSE(publish().find("sun.threads.cpu_time.gc_parallel_workers"));
    std::atomic<std::int64_t> kernel = 0;
    for (int round = 0; round < 3; ++round) {
        std::vector<std::jthread> threads(4);
        for (std::jthread& thread : threads) {
            thread = std::jthread{[&] {
                workers.join();
                burn(20ms);
                kernel += own_cpu_time().count();
            }};
        }
    }
    CHECK(is_about(workers.cpu_time(), nanoseconds{kernel}));
    CHECK(time_of(publish(), "sun.threads.cpu_time.gc_parallel_workers") == workers.cpu_time());
}

TEST_CASE_FIXTURE(Monitored, "the two totals take the right groups") {
    burn_as(gc.cpu_group(ThreadGroup::gc_service), 1ms);
    burn_as(gc.cpu_group("gc_sweeper"), 1ms);
    burn_as(gc.cpu_group(ThreadGroup::vm), 1ms);
    burn_as(gc.cpu_group(ThreadGroup::conc_dedup), 1ms);
    burn_as(gc.cpu_group(ThreadGroup::jit_compiler), 1ms);
    burn_as(gc.cpu_group("finalizer"), 1ms);
    const Snapshot& snapshot = publish();
    const auto group = [&](const std::string& name) {
        return time_of(snapshot, "sun.threads.cpu_time." + name);
    };
    const nanoseconds gc_groups = group("gc_service") + group("gc_sweeper");
    CHECK(time_of(snapshot, "sun.threads.total_gc_cpu_time") == gc_groups);
    CHECK(time_of(snapshot, "sun.gc.cpu_time") == gc_groups + group("vm") + group("conc_dedup"));
    CHECK(group("finalizer") >= 1ms);
    CHECK(group("jit_compiler") >= 1ms);
    CHECK(error_of([&] { std::ignore = gc.cpu_group("a.b"); }) == Errc::invalid_argument);
    CHECK(error_of([&] { std::ignore = gc.cpu_group(""); }) == Errc::invalid_argument);
}

TEST_CASE_FIXTURE(Monitored, "a pause charges CPU time, not the time that it waits") {
    {
        const PauseScope pause{young, "Test"};
        const PauseScope nested{young, "Test"};
        burn(30ms);
        CHECK(is_about(gc.gc_cpu_time(), 30ms));
        std::this_thread::sleep_for(100ms);
    }
    burn(30ms);
    CHECK(gc.total_pause_duration() >= 125ms);
    CHECK(is_about(time_of(publish(), "sun.threads.cpu_time.gc_mutator"), 30ms));
    CHECK(is_about(young.statistics().cpu_time, 30ms));
}

TEST_CASE_FIXTURE(Monitored, "each collector gets the time of its own scopes and workers") {
    const CpuGroup parallel = gc.cpu_group(ThreadGroup::gc_parallel_workers);
    burn_as(parallel, 20ms);
    std::jthread{[&] {
        gc.cpu_group(ThreadGroup::gc_conc_mark).join();
        const ConcurrentPhaseScope phase{marker, "Mark"};
        burn(20ms);
        std::jthread{[&] {
            gc.cpu_group(ThreadGroup::vm).join();
            const PauseScope pause{young, "Copy"};
            burn(20ms);
            burn_as(parallel, 60ms);
        }}.join();
        const PauseScope remark{marker, "Remark"};
        burn(20ms);
    }}.join();
    CHECK(is_about(young.statistics().cpu_time, 80ms));
    CHECK(is_about(marker.statistics().cpu_time, 40ms));
    CHECK_FALSE(publish().find("sun.threads.cpu_time.gc_mutator"));
}

TEST_CASE_FIXTURE(Monitored, "assists count as GC work, but not as pauses") {
    {
        const AssistScope assist{marker};
        burn(20ms);
    }
    marker.add_mutator_cpu_time(1s);
    CHECK(is_about(gc.gc_cpu_time(), 1020ms));
    CHECK(is_about(marker.statistics().cpu_time, 1020ms));
    CHECK(gc.pauses().count == 0);
}

TEST_CASE_FIXTURE(Monitored, "a thread is in one group, whether it joins or is adopted") {
    const CpuGroup group = gc.cpu_group("gc_foreign");
    std::jthread{[&] {
        burn(20ms);
        CHECK(group.adopt(gettid()));
        CHECK(group.join());
        CHECK_FALSE(gc.cpu_group(ThreadGroup::vm).join());
        CHECK(is_about(group.cpu_time(), 20ms));
    }}.join();
    CHECK(is_about(group.cpu_time(), 20ms));
    CHECK_FALSE(group.adopt(getppid()));
    CHECK_FALSE(group.adopt(0));
}
