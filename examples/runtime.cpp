// A toy runtime with two mutators and a collector thread, to show where the hooks go.
// Run it for some seconds (30 by default), and watch with `pdstat -gccause PID 1s` or `pdstat cpu PID 1s`.
#include <unistd.h>
#include <perfdata/gc.hpp>

#include <atomic>
#include <chrono>
#include <iostream>
#include <mutex>
#include <shared_mutex>
#include <string>
#include <thread>

using namespace std::chrono_literals;

namespace {

constexpr std::size_t heap_bytes = 64 << 20;
constexpr std::size_t object_bytes = 64 << 10;

/// Stands in for real work.
void work_for(std::chrono::microseconds time) {
    for (const auto end = std::chrono::steady_clock::now() + time; std::chrono::steady_clock::now() < end;) {
    }
}

class Runtime {
public:
    Runtime() { perfdata::publish_identity(region_, {.runtime = "Example VM", .version = "1.0"}); }

    void mutate(const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            std::this_thread::sleep_for(2ms);
            const std::shared_lock running{world_};
            work_for(200us);
            allocations_.add(1);
            heap_.update(used_ += object_bytes, heap_bytes);
        }
    }

    void collect(const std::stop_token& stop) {
        // Once is enough: from here on, each tick reads this thread's CPU clock.
        gc_.cpu_group(perfdata::ThreadGroup::gc_conc_mark).join();
        while (!stop.stop_requested()) {
            std::this_thread::sleep_for(10ms);
            if (used_ > heap_bytes / 2) {
                mark_and_sweep();
            }
        }
    }

    void report() const {
        std::cout << allocations_.value() << " allocations, " << gc_.pauses().count << " pauses, "
                  << gc_.total_pause_duration() / 1ms << " ms paused, " << gc_.gc_cpu_time() / 1ms
                  << " ms of GC CPU\n";
    }

private:
    void mark_and_sweep() {
        const perfdata::ConcurrentPhaseScope marking{collector_, "Heap half full"};
        work_for(40ms);

        const perfdata::PauseScope pause{collector_, "Remark"};
        const std::unique_lock stopped{world_};
        work_for(5ms);
        heap_.update(used_ = used_ / 4, heap_bytes);
    }

    perfdata::Region region_;
    perfdata::GcMonitor gc_{region_};
    perfdata::Collector collector_ = gc_.collector(perfdata::CollectorKind::concurrent, "Mark-sweep");
    perfdata::HeapSpace heap_ = gc_.space(perfdata::Space::old, {.max_bytes = heap_bytes});
    perfdata::PerfCounter allocations_ = region_.counter("example.allocations", perfdata::Units::events);
    std::shared_mutex world_;
    std::atomic<std::size_t> used_{0};
};

}  // namespace

int main(int argc, char** argv) {
    const std::chrono::seconds duration{argc > 1 ? std::stoi(argv[1]) : 30};
    Runtime runtime;
    std::cout << "pid " << getpid() << '\n' << std::flush;
    {
        const std::jthread collector{[&](const std::stop_token& stop) { runtime.collect(stop); }};
        const auto mutate = [&](const std::stop_token& stop) { runtime.mutate(stop); };
        const std::jthread first{mutate};
        const std::jthread second{mutate};
        std::this_thread::sleep_for(duration);
    }
    runtime.report();
}
