// With HOST_PLAIN set, this host never touches the library.
#include <dlfcn.h>
#include <perfdata/gc.hpp>

#include <atomic>
#include <cstdlib>
#include <thread>
#include <vector>

#include "tests/workloads/host/subject.hpp"

namespace {

struct Runtime {
    explicit Runtime(const char* period)
        : region{{.period = std::chrono::milliseconds{period != nullptr ? std::stoi(period) : 100}}} {}

    perfdata::Region region;
    perfdata::GcMonitor gc{region};
    perfdata::Collector collector = gc.collector(perfdata::CollectorKind::full, "Test");
    std::vector<perfdata::PerfCounter> counters;
};

// Never destroyed, like a Region on the stack of a `main` that calls exit.
Runtime* runtime = nullptr;
std::int64_t plain_collections = 0;

/// Has two threads close the region during a long callback. Says how many returned before it had ended.
std::string close_twice() {
    static std::atomic<bool> in_callback{false};
    runtime->region.before_tick([] {
        in_callback = true;
        std::this_thread::sleep_for(std::chrono::milliseconds{300});
        in_callback = false;
    });
    while (!in_callback) {
        std::this_thread::yield();
    }
    std::atomic<int> too_early{0};
    const auto close = [&] {
        runtime->region.close();
        too_early += in_callback ? 1 : 0;
    };
    std::thread other{close};
    close();
    other.join();
    return std::to_string(too_early);
}

}  // namespace

void subject::start() {
    if (::secure_getenv("HOST_PLAIN") == nullptr) {
        runtime = new Runtime{::secure_getenv("PERFDATA_PERIOD_MS")};
        if (::secure_getenv("HOST_SKIPS_PUBLISH") == nullptr) {
            runtime->region.publish();
        }
    }
}

void subject::collect() {
    ++plain_collections;
    if (runtime != nullptr) {
        const perfdata::PauseScope pause{runtime->collector, "Test"};
        for (const perfdata::PerfCounter& counter : runtime->counters) {
            counter.add(1);
        }
    }
}

std::int64_t subject::collections() { return plain_collections; }

void subject::continue_in_child() {
    if (runtime != nullptr) {
        runtime->region.reopen();
    }
}

std::string subject::answer(const std::string& command, int number) {
    if (command == "fill") {
        for (int made = 0; made < number; ++made) {
            const std::string name = "app.c" + std::to_string(runtime->counters.size());
            runtime->counters.push_back(runtime->region.counter(name, perfdata::Units::events));
        }
    } else if (command == "slow-callback") {
        runtime->region.sampled("app.slow", perfdata::Units::none, perfdata::Variability::variable, [number] {
            std::this_thread::sleep_for(std::chrono::milliseconds{number});
            return 0;
        });
    } else if (command == "load-library") {
        ::dlopen(::secure_getenv("HOST_LIBRARY"), RTLD_LAZY);
    } else if (command == "close-twice") {
        return close_twice();
    } else if (command == "last-counter") {
        return std::to_string(runtime->counters.back().value());
    }
    runtime->region.publish();
    const perfdata::RegionStatus status = runtime->region.status();
    return status.ok() ? "ok" : status.problem;
}
