// Exits with status 7 while other threads, and a late static destructor, go on calling the hooks.
// With an argument, it exits holding a lock that a sampled value's callback is waiting for.
#include <perfdata/gc.hpp>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <thread>

namespace {

void use_everything();

const struct DestroyedLast {
    ~DestroyedLast() {
        for (int round = 0; round < 1000; ++round) {
            use_everything();
        }
    }
} destroyed_last;

// NOLINTBEGIN(bugprone-throwing-static-initialization): their destruction at exit is what is tested
const perfdata::Region region{{.period = std::chrono::milliseconds{1}}};
const perfdata::GcMonitor gc{region};
const perfdata::Collector collector = gc.collector(perfdata::CollectorKind::young, "Test");
const perfdata::HeapSpace space = gc.space(perfdata::Space::eden);
const perfdata::CpuGroup group = gc.cpu_group("gc_test");
const perfdata::PerfCounter counter = region.counter("app.n", perfdata::Units::events);
const perfdata::PerfString text = region.string("app.text", 20);
// NOLINTEND(bugprone-throwing-static-initialization)

void use_everything() {
    group.join();
    const perfdata::PauseScope pause{collector, "Test"};
    counter.add(1);
    text.set("still here");
    space.update(1, static_cast<std::size_t>(gc.total_pause_duration().count()));
}

[[noreturn]] void exit_during_a_tick() {
    region.close();
    const perfdata::Region on_the_stack{{.period = std::chrono::milliseconds{1}}};
    static std::mutex lock;
    static std::atomic<bool> is_waiting{false};
    lock.lock();
    on_the_stack.sampled("app.locked", perfdata::Units::none, perfdata::Variability::variable, [] {
        is_waiting = true;
        const std::scoped_lock guard{lock};
        return 0;
    });
    while (!is_waiting) {
        std::this_thread::yield();
    }
    std::exit(7);  // NOLINT(concurrency-mt-unsafe): that is the test
}

}  // namespace

int main(int argc, char** /*argv*/) {
    if (argc > 1) {
        exit_during_a_tick();
    }
    for (int started = 0; started < 3; ++started) {
        std::thread{[] {
            for (;;) {
                use_everything();
                region.publish();
            }
        }}.detach();
    }
    while (counter.value() < 100) {
        std::this_thread::yield();
    }
    return 7;
}
