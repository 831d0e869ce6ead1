#include <doctest/doctest.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <list>
#include <semaphore>
#include <thread>

#include "jstat_like/model/jvm_threads.hpp"
#include "perfdata/proc/threads.hpp"

namespace {

using namespace pdstat;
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

/// This process, taken for a JVM.
class Groups {
public:
    explicit Groups(Collector collector) : threads_{::getpid(), collector} {}

    /// Takes a sample one second after the last, and gives a group's milliseconds, or -1 for unknown.
    double sample(std::string_view name) {
        std::vector<GroupCpu> groups;
        threads_.sample(now_ += 1s, groups);
        const auto group = std::ranges::find(groups, name, &GroupCpu::name);
        REQUIRE(group != groups.end());
        return group->time.value_or(-1ms) / 1ms;
    }

private:
    JvmThreads threads_;
    std::chrono::steady_clock::time_point now_;
};

TEST_CASE("the census gives each thread once, while others come and go") {
    const auto tasks = perfdata::os::open_at(AT_FDCWD, "/proc/self/task", O_RDONLY | O_DIRECTORY);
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

TEST_CASE("a group keeps the time of a thread that has ended") {
    const Worker vm{"VM Thread"};
    Groups groups{Collector::serial};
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
    Groups groups{Collector::g1};
    Worker late{"VM Thread", 100ms};
    CHECK(groups.sample("vm") < 50);
    late.rename("GC Thread#1");
    CHECK(groups.sample("gc_parallel_workers") >= 90);
    CHECK(groups.sample("vm") < 50);
}

TEST_CASE("groups that cannot be told apart are unknown, and their time is not lost") {
    const Worker named{"G1 Refine#0", 40ms};
    const Worker nameless{"Unknown Thread", 40ms};
    const Worker vm{"VM Thread"};
    Groups groups{Collector::g1};
    CHECK(groups.sample("gc_conc_refine") == -1);
    CHECK(groups.sample("gc_service") == -1);
    CHECK(groups.sample("gc_other") >= 60);
}

TEST_CASE("a name counts only if the JVM could have given it") {
    const std::vector<std::string_view> elders{"GC Thread#0", "G1 Service", "VM Thread", "GC Thread#1"};
    for (const std::string_view name : {"GC Thread#2", "G1 Refine#0", "C1 CompilerThre", "StringDedupThre"}) {
        CHECK(thread_role(Collector::g1, name, elders));
    }
    for (const std::string_view name :
         {"GC Thread#1", "GC Thread#3", "GC Thread#2x", "VM Thread", "VM Thread 2", "G1 Service", "ZWorker#0",
          "Service Thread", "Unknown Thread"}) {
        CHECK_FALSE(thread_role(Collector::g1, name, elders));
    }
    CHECK_FALSE(thread_role(Collector::zgc, "ZooKeeper", {"VM Thread"}));
}

TEST_CASE("numbers that the kernel has cut short are still in order") {
    std::vector<std::string> names{"VM Thread"};
    for (int number = 0; number < 130; ++number) {
        const std::string name = ("ParGC Thread#" + std::to_string(number)).substr(0, 15);
        CHECK(thread_role(Collector::parallel, name, {names.begin(), names.end()}));
        names.push_back(name);
    }
}

}  // namespace
