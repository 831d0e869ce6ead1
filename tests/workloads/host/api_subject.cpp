// With HOST_PLAIN set, this host never touches the library.
#include <perfdata/gc.hpp>

#include <cstdlib>
#include <vector>

#include "tests/workloads/host/subject.hpp"

namespace {

struct Runtime {
    explicit Runtime(const char* period)
        : region{{.period = std::chrono::milliseconds{period != nullptr ? std::stoi(period) : 100}}} {
        region.publish();
    }

    perfdata::Region region;
    perfdata::GcMonitor gc{region};
    perfdata::Collector collector = gc.collector(perfdata::CollectorKind::full, "Test");
    std::vector<perfdata::PerfCounter> counters;
};

// Never destroyed, like a Region on the stack of a `main` that calls exit.
Runtime* runtime = nullptr;
std::int64_t plain_collections = 0;

}  // namespace

void subject::start() {
    if (::secure_getenv("HOST_PLAIN") == nullptr) {
        runtime = new Runtime{::secure_getenv("PERFDATA_PERIOD_MS")};
        runtime->region.publish();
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
    } else if (command == "last-counter") {
        return std::to_string(runtime->counters.back().value());
    }
    runtime->region.publish();
    const perfdata::RegionStatus status = runtime->region.status();
    return status.ok() ? "ok" : status.problem;
}
