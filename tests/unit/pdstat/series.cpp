#include <doctest/doctest.h>

#include <string>
#include <utility>

#include "jstat_like/analysis/fair_share.hpp"
#include "jstat_like/views/serve/exporter.hpp"
#include "jstat_like/views/serve/metric_name.hpp"

namespace series_test {
namespace {

using namespace pdstat;
using namespace std::chrono_literals;
using perfdata::Units;
using serve::Exporter;
using serve::metric_name;

Sample process(Platform platform = Platform::jvm, pid_t pid = 7) {
    return {.key = {.pid = pid},
            .description = {.name = "Main", .service_name = "shop", .user = "ann", .platform = platform}};
}

/// A scrape's text, without the labels that every series of process 7 has.
struct Text {
    Text(Exporter& exporter, const Frame& frame) {
        exporter.begin();
        for (const Sample& sample : frame.samples) {
            exporter.add(sample);
        }
        for (const std::string& piece : exporter.finish(frame)) {
            text += piece;
        }
        constexpr std::string_view common = R"(pid="7",name="Main",service_name="shop")";
        for (auto at = text.find(common); at != std::string::npos; at = text.find(common, at)) {
            text.erase(at, common.size() + (text.at(at + common.size()) == ',' ? 1 : 0));
        }
    }
    Text(Exporter& exporter, const Sample& sample) : Text{exporter, Frame{.samples = {sample}}} {}

    /// Whether a line starts so.
    [[nodiscard]] bool has(const std::string& start) const { return text.contains('\n' + start); }
    [[nodiscard]] bool has_line(const std::string& line) const { return has(line + '\n'); }

    std::string text = "\n";
};

Text text_of(const Sample& sample) {
    Exporter exporter;
    return {exporter, sample};
}

ApplicationFigures gauges(std::size_t count) {
    std::vector<CounterKind> kinds;
    kinds.reserve(count);
    for (std::size_t at = 0; at < count; ++at) {
        kinds.push_back({"n" + std::to_string(at)});
    }
    return {.kinds = std::make_shared<const std::vector<CounterKind>>(std::move(kinds)),
            .values = std::vector<std::int64_t>(count, 1)};
}

TEST_CASE("a metric name has each suffix once") {
    CHECK(metric_name({"app.heapUsed", Units::bytes, false}) == "app_heap_used_bytes");
    CHECK(metric_name({"app.sent.bytes.total", Units::bytes, true}) == "app_sent_bytes_total");
    CHECK(metric_name({"app.wait_total", Units::ticks, true}) == "app_wait_seconds_total");
    CHECK(metric_name({"..a--b..", Units::none, false}) == "a_b");
    CHECK(metric_name({"\xff", Units::events, true}) == "unnamed_total");
}

TEST_CASE("a metric name is never one of another type, nor the exporter's") {
    CHECK(metric_name({"app.jobs.total", Units::none, false}) == "app_jobs_total_value");
    CHECK(metric_name({"jvm.gc.cpu", Units::ticks, true}) == "app_jvm_gc_cpu_seconds_total");
    CHECK(metric_name({"dotnet.gc.cpu", Units::ticks, true}) == "app_dotnet_gc_cpu_seconds_total");
    CHECK(metric_name({"up", Units::none, false}) == "app_up");
    CHECK(metric_name({"2xx", Units::events, true}) == "app_2xx_total");
}

TEST_CASE("saturation is a total that starts at zero and grows by the share of each interval") {
    Exporter exporter;
    Sample sample = process();
    sample.scheduling = {.cpus = 2, .limit = 2, .waited = Tally<Seconds>{}, .cpus_busy = 0s};
    sample.stops.stopped = Figure<Seconds>{};
    const auto after = [&](Seconds uptime, Seconds cpu) {
        sample.uptime = uptime;
        sample.scheduling.cpus_busy = sample.cpu.process = cpu;
        return Text{exporter, sample};
    };
    CHECK(after(100s, 150s).has_line("process_saturation_seconds_total{} 0"));
    CHECK(after(108s, 154s).has_line("process_saturation_seconds_total{} 2"));
    CHECK(after(112s, 162s).has_line("process_saturation_seconds_total{} 6"));

    SUBCASE("a stall is counted once") {
        sample.stalled = true;
        CHECK_FALSE(after(114s, 164s).has("process_saturation_seconds_total"));
        sample.stalled = false;
        CHECK(after(116s, 166s).has_line("process_saturation_seconds_total{} 8"));
    }
    SUBCASE("another program starts from zero") {
        ++sample.key.program;
        CHECK(after(116s, 166s).has_line("process_saturation_seconds_total{} 0"));
    }
}

TEST_CASE("a series with a Java client's name has that client's value or is absent") {
    Sample sample = process();
    sample.memory.heap = {.used = Figure<Bytes>{5, Bound::lower}, .used_after_gc = Figure<Bytes>{4}};
    sample.collections = {{.name = "Bean", .count = 1, .time = 2s},
                          {.name = "No bean", .count = 3, .time = 4s, .in_runtime_api = false}};
    const Text jvm = text_of(sample);
    CHECK_FALSE(jvm.has("jvm_memory_used_bytes"));
    CHECK_FALSE(jvm.has("perfdata_bound_info"));
    CHECK(jvm.has_line(R"(jvm_memory_used_after_gc_bytes{area="heap"} 4)"));
    CHECK(jvm.has_line(R"(jvm_gc_collection_seconds_sum{gc="Bean"} 2)"));
    CHECK(jvm.text.find("No bean") == std::string::npos);

    sample.description.platform = Platform::other;
    const Text other = text_of(sample);
    CHECK(other.has_line(R"(jvm_memory_used_bytes{area="heap"} 5)"));
    CHECK(
        other.has_line(R"(perfdata_bound_info{area="heap",metric="jvm_memory_used_bytes",bound="lower"} 1)"));
}

TEST_CASE(".NET has OpenTelemetry's names, and ours with its own prefix") {
    Sample sample = process(Platform::dotnet);
    sample.cpu.gc = Figure<Seconds>{3s, Bound::estimate};
    sample.stops.stopped = sample.stops.paused = Figure<Seconds>{2s};
    sample.memory = {.heap = {.committed = 64, .max = 128, .used_after_gc = Figure<Bytes>{40}},
                     .pools = {{.name = "loh", .use = {.used_after_gc = Figure<Bytes>{30}}}},
                     .allocated = Allocation{.bytes = {.value = 900}}};
    sample.resources.resident = 77;
    sample.collections = {{.name = "gen2", .count = 5}};
    const Text text = text_of(sample);
    for (const char* line : {
             R"(dotnet_gc_collections_total{gc_heap_generation="gen2"} 5)",
             R"(dotnet_gc_last_collection_heap_size_bytes{gc_heap_generation="loh"} 30)",
             R"(dotnet_gc_last_collection_memory_committed_size_bytes{} 64)",
             R"(dotnet_gc_pause_time_seconds_total{} 2)",
             R"(dotnet_gc_heap_total_allocated_bytes_total{} 900)",
             R"(dotnet_process_memory_working_set_bytes{} 77)",
             R"(dotnet_memory_used_after_gc_bytes{area="heap"} 40)",
             R"(dotnet_memory_max_bytes{area="heap"} 128)",
             R"(perfdata_bound_info{metric="dotnet_gc_cpu_seconds_total",bound="estimate"} 1)",
             R"(process_stopped_seconds_total{} 2)",
         }) {
        CHECK_MESSAGE(text.has_line(line), std::string{line});
    }
    CHECK_FALSE(text.has("jvm_"));
}

TEST_CASE("pauses that were followed fill the histogram, and those not told apart mark it") {
    Exporter exporter;
    Sample sample = process();
    sample.pauses = {{.length = {20ms}}, {.kind = PauseKind::safepoint, .length = {5s}}};
    const Text first{exporter, sample};
    CHECK(first.has_line(R"(jvm_gc_pause_duration_seconds_bucket{le="0.01"} 0)"));
    CHECK(first.has_line(R"(jvm_gc_pause_duration_seconds_bucket{le="0.025"} 1)"));
    CHECK(first.has_line("jvm_gc_pause_longest_seconds{} 0.02"));
    CHECK_FALSE(first.has("perfdata_bound_info"));

    sample.pauses = {{{.length = {30ms}, .count = 3}}};
    const Text second{exporter, sample};
    CHECK(second.has_line("jvm_gc_pause_duration_seconds_count{} 4"));
    CHECK(second.has(R"(perfdata_bound_info{metric="jvm_gc_pause_duration_seconds",bound="estimate"})"));
    CHECK(second.has(R"(perfdata_bound_info{metric="jvm_gc_pause_longest_seconds",bound="upper"})"));
}

TEST_CASE("a runtime's own histogram of pauses is preferred") {
    Sample sample = process(Platform::other);
    sample.pauses = {{{.length = {20ms}}}};
    sample.pause_lengths = Histogram{.buckets = {{1, 8}}, .count = 9, .sum = 3};
    CHECK(text_of(sample).has_line(R"(jvm_gc_pause_duration_seconds_bucket{le="+Inf"} 9)"));
}

TEST_CASE("an application's histogram is exported, even if a gauge or another histogram has its name") {
    Sample sample = process();
    sample.application = gauges(1);
    const auto histogram = [](const char* name, Units units) {
        return Histogram{.name = name, .units = units, .buckets = {{0.5, 2}}, .count = 3, .sum = 1.5};
    };
    sample.application.histograms = {histogram("shop.wait", Units::ticks),
                                     histogram("shop-wait", Units::ticks), histogram("n0", Units::none)};
    const Text text = text_of(sample);
    CHECK(text.has_line("# TYPE shop_wait_seconds histogram"));
    CHECK(text.has_line(R"(shop_wait_seconds_bucket{le="0.5"} 2)"));
    CHECK(text.has_line(R"(shop_wait_seconds_bucket{counter="shop-wait",le="+Inf"} 3)"));
    CHECK(text.has_line("shop_wait_seconds_sum{} 1.5"));
    CHECK(text.has_line("n0{} 1"));
    CHECK(text.has_line("n0_distribution_count{} 3"));
}

TEST_CASE("one user's flood of counters stays within the room, and leaves another user's whole") {
    constexpr std::size_t room = 100'000;
    Frame frame{.samples = {process()}};
    frame.samples.front().application = gauges(100);
    for (pid_t pid = 10; pid < 30; ++pid) {
        Sample& flooder = frame.samples.emplace_back(process(Platform::other, pid));
        flooder.description.user = "bob";
        flooder.application = gauges(1000);
    }
    Exporter exporter{room};
    const Text text{exporter, frame};
    CHECK(text.has_line("n99{} 1"));
    CHECK(text.has(R"(n0{pid="29")"));
    CHECK_FALSE(text.has_line("pdstat_dropped_series 0"));
    CHECK(text.text.size() < room);
}

TEST_CASE("what one user does not need goes to the others") {
    const std::vector<Claim> claims{{"ann", 10}, {"bob", 100}, {"bob", 5}, {"cy", 100}};
    CHECK(fair_shares(claims, 100) == std::vector<std::size_t>{10, 40, 5, 45});
    CHECK(fair_shares(claims, 215) == std::vector<std::size_t>{10, 100, 5, 100});
}

TEST_CASE("a runtime that is not supported is counted as skipped") {
    Exporter exporter;
    const Frame frame{.skipped = {{.pid = 1, .reason = SkipReason::unsupported},
                                  {.pid = 2, .reason = SkipReason::hanging}}};
    const Text text{exporter, frame};
    CHECK(text.has_line(R"(pdstat_skipped_processes{reason="unsupported"} 1)"));
    CHECK(text.has_line(R"(pdstat_skipped_processes{reason="unreadable"} 1)"));
}

}  // namespace
}  // namespace series_test
