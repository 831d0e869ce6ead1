// fleet COUNT [PERIOD_MS [FLOOD]]: that many small runtimes, each with a collector and counters of its own,
// and with FLOOD more counters that have long names which no other has.
// Prints "ready" and the last one's pid once all of them publish. They end when stdin does.
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>
#include <perfdata/gc.hpp>

#include <array>
#include <chrono>
#include <cstdio>
#include <span>
#include <string>

namespace {

using perfdata::Units;

void publish_own_counters(const perfdata::Region& region) {
    region.counter("shop.requests", Units::events).add(42);
    region.counter("shop.bytesSent", Units::bytes).add(123456789);
    region.counter("shop.waitTime", Units::ticks).add(1'500'000'000);
    region.variable("shop.queue_depth", Units::none).set(-7);
    region.constant("shop.clock", Units::hertz, 50);
    region.constant("shop.password", "hunter2");
    for (int shard = 0; shard < 17; ++shard) {
        region.counter(fmt::format("shop.shard{}.hits", shard), Units::events)
            .add(std::int64_t{shard} * 1001);
    }
}

void run_member(std::chrono::milliseconds period, int flood, int ready) {
    perfdata::RegionOptions options{.period = period};
    options.capacity_bytes += static_cast<std::size_t>(flood) * 256;
    const perfdata::Region region{options};
    perfdata::publish_identity(region,
                               {.runtime = "Fleet VM", .version = "1.0", .command = "fleet --key=hunter2"});
    publish_own_counters(region);
    for (int number = 0; number < flood; ++number) {
        region.counter(fmt::format("flood.{:x<90}.p{}.n{}", "", ::getpid(), number), Units::events).add(1);
    }
    const perfdata::GcMonitor monitor{region};
    monitor.space(perfdata::Space::old, {.max_bytes = 1 << 30}).update(3 << 20, 8 << 20);
    const perfdata::Collector collector = monitor.collector(perfdata::CollectorKind::full, "mark and sweep");
    for (int pause = 0; pause < 3; ++pause) {
        const perfdata::PauseScope scope{collector, "test"};
    }
    region.publish();
    ::close(ready);
    for (char ignored = 0; ::read(STDIN_FILENO, &ignored, 1) > 0;) {
    }
}

}  // namespace

int main(int argc, char** argv) try {
    const std::span arguments{argv, static_cast<std::size_t>(argc)};
    const int count = argc > 1 ? std::stoi(arguments[1]) : 1;
    const std::chrono::milliseconds period{argc > 2 ? std::stoi(arguments[2]) : 100};
    const int flood = argc > 3 ? std::stoi(arguments[3]) : 0;
    std::array<int, 2> ready{};
    if (::pipe(ready.data()) != 0) {
        return 1;
    }
    pid_t member = 0;
    for (int started = 0; started < count; ++started) {
        member = ::fork();
        if (member == 0) {
            run_member(period, flood, ready[1]);
            return 0;
        }
    }
    ::close(ready[1]);
    if (char none = 0; ::read(ready[0], &none, 1) == 0) {
        fmt::print("ready {}\n", member);
        std::fflush(stdout);
    }
    while (::wait(nullptr) > 0) {
    }
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
