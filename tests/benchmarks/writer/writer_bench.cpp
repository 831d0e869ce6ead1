// The writer's operations beside their peers'. bench_writer.py turns the results into rows.
#include <benchmark/benchmark.h>
#include <perfdata/perfdata.h>
#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <perfdata/gc.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <ctime>
#include <latch>
#include <random>
#include <semaphore>
#include <string>
#include <thread>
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

constexpr auto latency_bounds = [] {
    std::array<std::int64_t, perfdata::pause_bucket_bounds.size()> bounds{};
    std::ranges::transform(perfdata::pause_bucket_bounds, bounds.begin(),
                           [](std::chrono::nanoseconds bound) { return bound.count(); });
    return bounds;
}();

/// Calls `record` with latencies that spread over most of the buckets, in no order.
template <typename Record>
void repeat_with_latencies(State& state, const Record& record) {
    std::mt19937 random{static_cast<unsigned>(state.thread_index())};
    std::lognormal_distribution spread{15.0, 2.0};
    std::vector<std::int64_t> latencies(1U << 16U);
    std::ranges::generate(latencies, [&] { return static_cast<std::int64_t>(spread(random)); });
    std::uint16_t next = 0;
    repeat(state, [&, values = latencies.data()] { record(values[next++]); });
}

void record_cpp(State& state) {
    static const auto histogram = region().histogram("bench.latency", Units::ticks, latency_bounds);
    repeat_with_latencies(state, [](std::int64_t latency) { histogram.record(latency); });
}

void record_c(State& state) {
    static perfdata_histogram* histogram = nullptr;
    [[maybe_unused]] static const auto status =
        perfdata_histogram_create(c_region(), "bench.latency", PERFDATA_UNITS_TICKS, latency_bounds.data(),
                                  latency_bounds.size(), &histogram);
    repeat_with_latencies(state, [](std::int64_t latency) { perfdata_histogram_record(histogram, latency); });
}

void record_prometheus(State& state) {
    static prometheus::Histogram histogram{{latency_bounds.begin(), latency_bounds.end()}};
    repeat_with_latencies(state,
                          [](std::int64_t latency) { histogram.Observe(static_cast<double>(latency)); });
}

/// Threads that `join` a group, and then sleep for as long as this lives.
class IdleWorkers {
public:
    template <typename Join>
    IdleWorkers(std::int64_t count, const Join& join) {
        for (std::int64_t made = 0; made < count; ++made) {
            threads_.emplace_back([this, join] {
                join();
                joined_.release();
                may_exit_.wait();
            });
            joined_.acquire();
        }
    }
    IdleWorkers(const IdleWorkers&) = delete;
    IdleWorkers& operator=(const IdleWorkers&) = delete;
    ~IdleWorkers() { may_exit_.count_down(); }

private:
    std::binary_semaphore joined_{0};
    std::latch may_exit_{1};
    std::vector<std::jthread> threads_;
};

void pause_cpp(State& state, const char* group) {
    const perfdata::Region own;
    const perfdata::GcMonitor gc{own};
    const perfdata::CpuGroup workers = gc.cpu_group(group);
    const auto collector = gc.collector(perfdata::CollectorKind::young, "Bench", {.pause_workers = workers});
    const IdleWorkers threads{state.range(), [&] { workers.join(); }};
    repeat(state, [&] { const perfdata::PauseScope pause{collector, "Allocation Failure"}; });
}

void pause_c(State& state) {
    perfdata_region* own = nullptr;
    perfdata_gc* gc = nullptr;
    perfdata_cpu_group* workers = nullptr;
    perfdata_collector* collector = nullptr;
    if (perfdata_region_open(nullptr, &own) != PERFDATA_OK || perfdata_gc_create(own, &gc) != PERFDATA_OK ||
        perfdata_cpu_group_create(gc, "gc_parallel_workers", &workers) != PERFDATA_OK ||
        perfdata_collector_create(gc, PERFDATA_COLLECTOR_YOUNG, "Bench", nullptr, &collector) !=
            PERFDATA_OK) {
        state.SkipWithError(perfdata_error_message());
    }
    const IdleWorkers threads{state.range(), [&] { perfdata_cpu_group_join(workers); }};
    repeat(state, [&] {
        perfdata_pause_begin(collector, "Allocation Failure");
        perfdata_pause_end(collector);
    });
    perfdata_region_close(own);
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
BENCHMARK(record_cpp)->Threads(1)->Threads(2);
BENCHMARK(record_c)->Threads(1)->Threads(2);
BENCHMARK(record_prometheus)->Threads(1)->Threads(2);
BENCHMARK_CAPTURE(pause_cpp, dedicated, "gc_parallel_workers")->Arg(0)->Arg(64);
BENCHMARK_CAPTURE(pause_cpp, shared, "pool")->Arg(64);
BENCHMARK(pause_c)->Arg(0)->Arg(64);
BENCHMARK(two_cpu_clock_reads);
BENCHMARK(tick)->RangeMultiplier(10)->Range(10, 100'000)->UseManualTime();
BENCHMARK_MAIN();
