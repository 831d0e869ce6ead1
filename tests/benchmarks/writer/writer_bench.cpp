// The writer's operations beside their peers'. bench_writer.py turns the results into rows.
#include <benchmark/benchmark.h>
#include <perfdata/perfdata.h>
#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <perfdata/gc.hpp>

#include <atomic>
#include <ctime>
#include <string>
#include <vector>

// The order matters.
#include <pcp/pmapi.h>

#include <pcp/mmv_stats.h>

namespace {

using benchmark::State;
using perfdata::Units;

int unread() { return 0; }

/// Each thread repeats `operation` on one shared value. Where `total` reads it, lost updates count.
template <typename Operation, typename Total = int (*)()>
void repeat(State& state, const Operation& operation, Total total = unread) {
    const auto before = static_cast<double>(total());
    // The loop's own step would cost as much as the cheapest operations.
    constexpr int batch = 8;
    while (state.KeepRunningBatch(batch)) {
#pragma GCC unroll 8
        for (int done = 0; done < batch; ++done) {
            operation();
            // As in real code, nothing stays in a register from one operation to the next.
            benchmark::ClobberMemory();
        }
    }
    if (state.thread_index() == 0) {
        const double wanted = static_cast<double>(state.iterations()) * state.threads();
        state.counters["lost"] = 1 - (static_cast<double>(total()) - before) / wanted;
    }
}

const perfdata::Region& region() {
    static const perfdata::Region instance;
    return instance;
}

perfdata_region* c_region() {
    static perfdata_region* instance = nullptr;
    [[maybe_unused]] static const auto status = perfdata_region_open(nullptr, &instance);
    return instance;
}

void add_cpp(State& state) {
    static const auto counter = region().counter("bench.add", Units::events);
    repeat(state, [] { counter.add(1); }, [] { return counter.value(); });
}

void add_c(State& state) {
    static perfdata_counter* counter = nullptr;
    [[maybe_unused]] static const auto status =
        perfdata_counter_create(c_region(), "bench.add", PERFDATA_UNITS_EVENTS, &counter);
    repeat(state, [] { perfdata_counter_add(counter, 1); }, [] { return perfdata_counter_value(counter); });
}

/// As a language does that binds by name, and cannot use the header's inline definition.
void add_call(State& state) {
    static perfdata_counter* counter = nullptr;
    [[maybe_unused]] static const auto status =
        perfdata_counter_create(c_region(), "bench.call", PERFDATA_UNITS_EVENTS, &counter);
    static auto* volatile add = &perfdata_counter_add;
    repeat(state, [] { add(counter, 1); }, [] { return perfdata_counter_value(counter); });
}

void add_atomic(State& state) {
    static std::atomic<std::int64_t> counter;
    repeat(state, [] { counter.fetch_add(1, std::memory_order_relaxed); }, [] { return counter.load(); });
}

void add_prometheus(State& state) {
    static prometheus::Counter counter;
    repeat(state, [] { counter.Increment(); }, [] { return counter.Value(); });
}

/// One counter in a file of PCP's memory-mapped values, below PCP_TMP_DIR.
struct Mmv {
    Mmv() {
        mmv_stats_add_metric(registry, "n", 1, MMV_TYPE_U64, MMV_SEM_COUNTER, pmUnits{}, 0, "", "");
        map = mmv_stats_start(registry);
        value = mmv_lookup_value_desc(map, "n", nullptr);
    }

    mmv_registry_t* registry = mmv_stats_registry("bench", 1, MMV_FLAG_PROCESS);
    void* map = nullptr;
    pmAtomValue* value = nullptr;
};

const Mmv& mmv() {
    static const Mmv instance;
    return instance;
}

void add_mmv(State& state) {
    const Mmv& peer = mmv();
    repeat(state, [&] { mmv_inc(peer.map, peer.value); }, [&] { return peer.value->ull; });
}

void set_cpp(State& state) {
    static const auto variable = region().variable("bench.set", Units::none);
    repeat(state, [] { variable.set(7); });
}

void set_c(State& state) {
    static perfdata_variable* variable = nullptr;
    [[maybe_unused]] static const auto status =
        perfdata_variable_create(c_region(), "bench.set", PERFDATA_UNITS_NONE, &variable);
    repeat(state, [] { perfdata_variable_set(variable, 7); });
}

void set_prometheus(State& state) {
    static prometheus::Gauge gauge;
    repeat(state, [] { gauge.Set(7); });
}

void set_mmv(State& state) {
    const Mmv& peer = mmv();
    repeat(state, [&] { mmv_set_value(peer.map, peer.value, 7); });
}

void pause_cpp(State& state) {
    static const perfdata::GcMonitor gc{region()};
    static const auto collector = gc.collector(perfdata::CollectorKind::young, "Bench");
    repeat(state, [] { const perfdata::PauseScope pause{collector, "Allocation Failure"}; });
}

void pause_c(State& state) {
    static perfdata_gc* gc = nullptr;
    static perfdata_collector* collector = nullptr;
    if (gc == nullptr && perfdata_gc_create(c_region(), &gc) == PERFDATA_OK) {
        perfdata_collector_create(gc, PERFDATA_COLLECTOR_YOUNG, "Bench", nullptr, &collector);
    }
    repeat(state, [] {
        perfdata_pause_begin(collector, "Allocation Failure");
        perfdata_pause_end(collector);
    });
}

void two_cpu_clock_reads(State& state) {
    timespec time{};
    repeat(state, [&] {
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    });
}

/// A tick in which every counter has changed. Run it alone, so that its region gets the file.
void tick(State& state) {
    const perfdata::Region own{{.period = {}, .capacity_bytes = 8U << 20U}};
    std::vector<perfdata::PerfCounter> counters;
    while (std::ssize(counters) < state.range()) {
        counters.push_back(own.counter("bench.counter" + std::to_string(counters.size()), Units::events));
    }
    own.publish();
    if (!own.status().ok()) {
        state.SkipWithError(own.status().problem.c_str());
    }
    for ([[maybe_unused]] const auto iteration : state) {
        for (const perfdata::PerfCounter& counter : counters) {
            counter.add(1);
        }
        const auto before = std::chrono::steady_clock::now();
        own.publish();
        state.SetIterationTime(
            std::chrono::duration<double>{std::chrono::steady_clock::now() - before}.count());
    }
}

void with_threads(benchmark::internal::Benchmark* benchmark) {
    benchmark->Threads(1)->Threads(2)->Threads(16);
}

}  // namespace

BENCHMARK(add_cpp)->Apply(with_threads);
BENCHMARK(add_c)->Apply(with_threads);
BENCHMARK(add_call)->Apply(with_threads);
BENCHMARK(add_atomic)->Apply(with_threads);
BENCHMARK(add_prometheus)->Apply(with_threads);
BENCHMARK(add_mmv)->Apply(with_threads);
BENCHMARK(set_cpp)->Apply(with_threads);
BENCHMARK(set_c)->Apply(with_threads);
BENCHMARK(set_prometheus)->Apply(with_threads);
BENCHMARK(set_mmv)->Apply(with_threads);
BENCHMARK(pause_cpp);
BENCHMARK(pause_c);
BENCHMARK(two_cpu_clock_reads);
BENCHMARK(tick)->RangeMultiplier(10)->Range(10, 100'000)->UseManualTime();
BENCHMARK_MAIN();
