#include <doctest/doctest.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <list>
#include <semaphore>
#include <thread>

#include "jstat_like/runtimes/hotspot/thread_roles.hpp"
#include "jstat_like/sources/kernel/steal_meter.hpp"
#include "jstat_like/sources/kernel/wait_meter.hpp"
#include "perfdata/proc/thread_census.hpp"
#include "perfdata/proc/threads.hpp"

namespace {

using namespace pdstat;
using namespace pdstat::hotspot;
using namespace std::chrono_literals;

/// A thread that uses some CPU time, and then waits to be destroyed.
class Worker {
public:
    explicit Worker(const char* name, std::chrono::milliseconds work = 0ms) {
        std::binary_semaphore worked{0};
        thread_ = std::thread{[&] {
            id_ = ::gettid();
            for (timespec used{};
                 ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used) == 0 && used.tv_nsec * 1ns < work;) {
            }
            worked.release();
            dismissed_.acquire();
        }};
        worked.acquire();
        rename(name);
    }
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker() {
        dismissed_.release();
        thread_.join();
    }

    void rename(const char* name) { ::pthread_setname_np(thread_.native_handle(), name); }
    [[nodiscard]] pid_t id() const { return id_; }

private:
    pid_t id_ = 0;
    std::binary_semaphore dismissed_{0};
    std::thread thread_;
};

perfdata::os::Descriptor own_tasks() {
    return perfdata::os::open_at(AT_FDCWD, "/proc/self/task", O_RDONLY | O_DIRECTORY);
}

/// This process, taken for a JVM.
class Groups {
public:
    explicit Groups(GcFamily family)
        : jvm_{.gc = {.family = family}}, threads_{[family](auto name, auto older_threads) {
              return thread_role(family, name, older_threads);
          }} {}

    /// Takes a sample one second after the last, and gives a group's milliseconds, or -1 for unknown.
    double sample(std::string_view name) {
        const auto tasks = own_tasks();
        const std::vector<pid_t> new_threads = census_.newcomers(tasks.get());
        threads_.update({.time = now_ += 1s, .tasks = tasks.get(), .new_threads = new_threads});
        const std::vector<GroupCpu> groups = threads_.groups(expected_groups(jvm_.gc.family));
        const auto group = std::ranges::find(groups, name, &GroupCpu::name);
        REQUIRE(group != groups.end());
        return value_of(group->time).value_or(-1ms) / 1ms;
    }

    [[nodiscard]] bool knows_gc() const { return has_found_collector(jvm_, threads_); }

private:
    Jvm jvm_;
    ThreadGroupMeter threads_;
    perfdata::proc::ThreadCensus census_;
    std::chrono::steady_clock::time_point now_;
};

std::string_view group_of(GcFamily family, std::string_view name,
                          const std::vector<std::string_view>& older) {
    const auto role = thread_role(family, name, older);
    return role ? standard_groups.at(static_cast<std::size_t>(role->group)) : "";
}

TEST_CASE("a process loses as large a part of the stolen time as it has of its CPUs' work") {
    StealMeter meter;
    const auto total_after = [&](Seconds process_cpu, CpuUse cpus) {
        meter.update(process_cpu, cpus);
        return meter.total();
    };
    CHECK(total_after(Seconds{50}, {.ran = Seconds{900}, .stolen = Seconds{70}}) == Seconds{});
    CHECK(total_after(Seconds{51}, {.ran = Seconds{904}, .stolen = Seconds{72}}) == Seconds{0.5});
    CHECK(total_after(Seconds{51}, {.ran = Seconds{908}, .stolen = Seconds{74}}) == Seconds{0.5});
    // The CPUs' times move in ticks, and so may lag behind the process's.
    CHECK(total_after(Seconds{52}, {.ran = Seconds{908}, .stolen = Seconds{75}}) == Seconds{1.5});
    // It has been moved to fewer CPUs.
    CHECK(total_after(Seconds{53}, {.ran = Seconds{400}, .stolen = Seconds{30}}) == Seconds{1.5});
}

TEST_CASE("the census gives each thread once, while others come and go") {
    const auto tasks = own_tasks();
    perfdata::proc::ThreadCensus census;
    std::list<Worker> workers;
    workers.emplace_back("first");  // a sanitizer starts its own thread along with it
    CHECK(census.newcomers(tasks.get()).front() == ::getpid());
    for (int round = 0; round < 150; ++round) {
        // As many end as start in some rounds, which leaves the count as it was.
        for (int ending = 0; ending < round % 5 && !workers.empty(); ++ending) {
            const pid_t id = round % 2 == 0 ? workers.front().id() : workers.back().id();
            workers.remove_if([&](const Worker& worker) { return worker.id() == id; });
            while (perfdata::proc::open_thread_file(tasks.get(), id, "comm")) {
                std::this_thread::yield();  // the kernel lists it for a moment after the join
            }
        }
        std::vector<pid_t> started(static_cast<std::size_t>(round % 11));
        std::ranges::generate(started, [&] { return workers.emplace_back("new").id(); });
        CHECK(census.newcomers(tasks.get()) == started);
    }
}

TEST_CASE("the census gives all of a burst, however far back it must look for a thread that it knows") {
    const auto tasks = own_tasks();
    perfdata::proc::ThreadCensus census;
    std::list<Worker> workers;
    const auto start = [&](std::size_t count) {
        std::vector<pid_t> started(count);
        std::ranges::generate(started, [&] { return workers.emplace_back("new").id(); });
        return started;
    };
    start(200);
    CHECK(census.newcomers(tasks.get()).size() > 200);
    // It looks at the last 24 threads, then at the last 192, and then at all.
    for (const std::size_t burst : {23U, 24U, 100U, 191U, 192U, 0U}) {
        const std::vector<pid_t> started = start(burst);
        CHECK(census.newcomers(tasks.get()) == started);
    }
}

TEST_CASE("a group keeps the time of a thread that has ended") {
    const Worker vm{"VM Thread"};
    Groups groups{GcFamily::serial};
    double with_first = 0;
    {
        const Worker compiler{"C2 CompilerThre", 40ms};
        with_first = groups.sample("jit_compiler");
        CHECK(with_first >= 30);
    }
    CHECK(groups.sample("jit_compiler") >= with_first);
    const Worker second{"C2 CompilerThre", 40ms};
    CHECK(groups.sample("jit_compiler") >= with_first + 30);
}

TEST_CASE("a thread that is seen before it has taken its name is counted once it has") {
    const Worker first{"GC Thread#0"};
    const Worker vm{"VM Thread"};
    Groups groups{GcFamily::g1};
    Worker late{"VM Thread", 100ms};
    CHECK(groups.sample("vm") < 50);
    late.rename("GC Thread#1");
    CHECK(groups.sample("gc_parallel_workers") >= 90);
    CHECK(groups.sample("vm") < 50);
}

TEST_CASE("workers that wait seconds for a CPU before they take their names are counted") {
    const Worker first{"GC Thread#0"};
    const Worker vm{"VM Thread"};
    Groups groups{GcFamily::g1};
    Worker late{"VM Thread", 50ms};
    const Worker prompt{"GC Thread#2", 50ms};
    for (int second = 0; second < 4; ++second) {
        CHECK(groups.sample("gc_parallel_workers") < 40);
    }
    late.rename("GC Thread#1");
    CHECK(groups.sample("gc_parallel_workers") >= 90);
}

TEST_CASE("groups that cannot be told apart are unknown, and their time is not lost") {
    const Worker named{"G1 Refine#0", 40ms};
    const Worker nameless{"Unknown Thread", 40ms};
    const Worker vm{"VM Thread"};
    Groups groups{GcFamily::g1};
    CHECK(groups.sample("gc_conc_refine") == -1);
    CHECK(groups.sample("gc_service") == -1);
    CHECK(groups.sample("gc_other") >= 60);
}

TEST_CASE("a name counts only if the JVM could have given it") {
    const std::vector<std::string_view> older_threads{"GC Thread#0", "G1 Service", "VM Thread",
                                                      "GC Thread#1"};
    for (const std::string_view name : {"GC Thread#2", "G1 Refine#0", "C1 CompilerThre", "StringDedupThre"}) {
        CHECK(thread_role(GcFamily::g1, name, older_threads));
    }
    for (const std::string_view name :
         {"GC Thread#1", "GC Thread#3", "GC Thread#2x", "VM Thread", "VM Thread 2", "G1 Service", "ZWorker#0",
          "Service Thread", "Unknown Thread"}) {
        CHECK_FALSE(thread_role(GcFamily::g1, name, older_threads));
    }
    CHECK(group_of(GcFamily::zgc, "ZooKeeper", {"VM Thread"}).empty());
}

TEST_CASE("numbers that the kernel has cut short are still in order") {
    std::vector<std::string> names{"VM Thread"};
    for (int number = 0; number < 130; ++number) {
        const std::string name = ("ParGC Thread#" + std::to_string(number)).substr(0, 15);
        CHECK(group_of(GcFamily::parallel, name, {names.begin(), names.end()}) == "gc_parallel_workers");
        names.push_back(name);
    }
}

TEST_CASE("the names that JDK 26 shortens are known") {
    const std::vector<std::string_view> started{"VM Thread"};
    CHECK(group_of(GcFamily::g1, "C2 Comp..hread0", started) == "jit_compiler");
    CHECK(group_of(GcFamily::g1, "C1 Comp..read12", started) == "jit_compiler");
    CHECK(group_of(GcFamily::g1, "StringD..Thread", started) == "conc_dedup");
    CHECK(group_of(GcFamily::g1, "G1 Refi..ontrol", {}) == "gc_conc_refine");
    CHECK(group_of(GcFamily::g1, "G1 Refi..kers#3", started) == "gc_conc_refine");
    CHECK(group_of(GcFamily::shenandoah, "Shenand..eads#0", {}) == "gc_workers");
    CHECK(group_of(GcFamily::shenandoah, "Shenand..ads#11", started) == "gc_workers");
    CHECK(group_of(GcFamily::shenandoah, "Shenand..Thread", {}) == "gc_control");
    CHECK(group_of(GcFamily::zgc, "Runtime..ker#10", started) == "gc_parallel_workers");
    CHECK(group_of(GcFamily::g1, "C2 Comp..anion", started).empty());
}

TEST_CASE("GC CPU is unknown until the collector's workers are found") {
    const Worker vm{"VM Thread"};
    Groups groups{GcFamily::parallel};
    CHECK(groups.sample("vm") >= 0);
    CHECK_FALSE(groups.knows_gc());
    const Worker named{"GC Thread#0"};
    CHECK(groups.sample("gc_parallel_workers") >= 0);
    CHECK(groups.knows_gc());
}

TEST_CASE("a wait is a lower bound only while CPU time is unaccounted for") {
    const auto tasks = own_tasks();
    perfdata::proc::ThreadCensus census;
    WaitMeter meter;
    const auto gaps = [&] {
        const Seconds used = perfdata::proc::process_cpu_time(::getpid()).value_or(0ns);
        const auto waited = meter.update(tasks.get(), census.newcomers(tasks.get()), used, 1s);
        REQUIRE(waited);
        return waited.value_or(Tally<Seconds>{}).gaps;
    };
    const std::int64_t at_first = gaps();
    const Worker seen{"seen", 50ms};
    CHECK(gaps() == at_first);
    const pid_t unseen = Worker{"unseen", 50ms}.id();
    while (perfdata::proc::open_thread_file(tasks.get(), unseen, "comm")) {
        std::this_thread::yield();  // the kernel lists it for a moment after the join
    }
    CHECK(gaps() == at_first + 1);
    CHECK(gaps() == at_first + 1);
}

}  // namespace
