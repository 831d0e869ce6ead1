#include "jstat_like/views/why/why.hpp"

#include <doctest/doctest.h>
#include <perfdata/error.hpp>

#include <algorithm>
#include <functional>

#include "jstat_like/analysis/diagnosis.hpp"
#include "jstat_like/views/why/page.hpp"
#include "jstat_like/views/why/report.hpp"

namespace why_tests {
namespace {

using namespace pdstat;
using namespace std::chrono_literals;
using doctest::Approx;
using Ids = std::vector<std::string_view>;

constexpr Bytes mib = 1 << 20;

/// What a made-up process does in one second.
struct Second {
    double cores = 1, gc_cores = 0.05, reaching = 0, other_stops = 0, stalled = 0;
    double waited = 0, neighbours = 0, throttled = 0;
    Bytes after_gc = 100 * mib;
    MaybeFigure<Bytes> live{};
    std::vector<Pause> pauses{{.collector = "PS Scavenge", .cause = "Allocation Failure", .length = {50ms}}};
};

Figure<double> figure_among(const std::vector<Evidence>& evidence, std::string_view key) {
    const auto found = std::ranges::find(evidence, key, &Evidence::key);
    REQUIRE(found != evidence.end());
    return found->figure;
}

/// A Parallel JVM with a heap of 1000 MiB, on one CPU, that has run for an hour.
class Subject {
public:
    Sample sample{.key = {.pid = 7},
                  .description = {.service_name = "shop", .platform = Platform::jvm, .collector = "Parallel"},
                  .time = WallTime{1'800'000'000s},
                  .uptime = 1h,
                  .scheduling = {.cpus = 1, .limit = 1},
                  .memory = {.heap = {.committed = 1000 * mib, .max = 1000 * mib}},
                  .resources = {.resident = 1100 * mib}};
    Observation observation;

    Subject& run(int seconds, const std::function<Second(int)>& second_at) {
        for (int second = observation.slices().empty() ? -1 : 0; second < seconds; ++second) {
            advance(second_at(std::max(second, 0)));
            observation.add(sample);
        }
        return *this;
    }
    Subject& run(int seconds, const Second& second) {
        return run(seconds, [&](int /*second*/) { return second; });
    }

    [[nodiscard]] Diagnosis diagnosis(double target = 0.1) const { return diagnose(observation, target); }
    [[nodiscard]] Ids ids() const {
        Ids all;
        std::ranges::transform(diagnosis().findings, std::back_inserter(all), &Finding::id);
        return all;
    }
    [[nodiscard]] bool cannot_judge(std::string_view id) const {
        return std::ranges::any_of(diagnosis().unjudged,
                                   [&](const Unjudged& one) { return std::ranges::count(one.ids, id) > 0; });
    }
    [[nodiscard]] double figure(std::string_view key) const {
        return figure_among(diagnosis().findings.at(0).evidence, key).value;
    }
    [[nodiscard]] Figure<double> key_figure(std::string_view key) const {
        return figure_among(diagnosis().key_figures, key);
    }
    [[nodiscard]] std::string remedy() const { return diagnosis().findings.at(0).remedy; }
    [[nodiscard]] Bytes advised_mib(double target) const {
        return diagnosis(target).advice.max_heap.value_or(0) / mib;
    }

private:
    void advance(const Second& second) {
        const auto add = [](std::optional<Seconds>& total, double more) {
            total = total.value_or(0s) + Seconds{more};
        };
        const auto add_exact = [](MaybeFigure<Seconds>& total, double more) {
            total = Figure{value_of(total).value_or(0s) + Seconds{more}};
        };
        sample.time += 1s;
        sample.pauses = second.pauses;
        double paused = 0;
        for (Pause& pause : *sample.pauses) {
            pause.end = {sample.time};
            paused += pause.length.value.count();
        }
        add(sample.uptime, 1);
        add(sample.cpu.process, second.cores);
        add_exact(sample.cpu.gc, second.gc_cores);
        add_exact(sample.stops.paused, paused);
        add_exact(sample.stops.stopped, paused + second.reaching + second.other_stops);
        add(sample.stops.reaching_safepoints, second.reaching);
        add(sample.stops.allocation_stalled, second.stalled);
        sample.stops.safepoints = sample.stops.safepoints.value_or(0) + 2;
        Scheduling& kernel = sample.scheduling;
        kernel.waited = Tally{kernel.waited.value_or(Tally<Seconds>{}).value + Seconds{second.waited}};
        add(kernel.cpus_busy, second.cores + second.neighbours);
        add(kernel.throttled, second.throttled);
        add(kernel.quota_exhausted, second.throttled > 0 ? 1 : 0);
        sample.memory.heap.used_after_gc =
            Figure{std::max(second.after_gc, value_of(second.live).value_or(0))};
        sample.memory.live = second.live ? second.live : sample.memory.live;
        sample.memory.live_readings += second.live ? 1 : 0;
    }
};

Pause full(Seconds length, std::string cause = "") {
    return {.collector = "PS MarkSweep", .cause = std::move(cause), .length = {length}};
}

Second thrashing() { return {.gc_cores = 0.6, .live = Figure{700 * mib}, .pauses = {3, full(200ms)}}; }

Second with_live(Bytes megabytes) { return {.live = Figure{megabytes * mib}}; }

TEST_CASE("a healthy process has no finding, and a leak is not ruled out without full collections") {
    Subject subject;
    CHECK(subject.run(10, Second{}).diagnosis().verdict == "Nothing found.");
    CHECK(subject.cannot_judge("leak"));
    CHECK_FALSE(subject.cannot_judge("heap_too_small"));
}

TEST_CASE("no share of a very short watch is judged") {
    Subject subject;
    CHECK(subject.run(1, thrashing()).ids().empty());
    CHECK(subject.cannot_judge("heap_too_small"));
}

TEST_CASE("a heap is too small when it is full and costly, or stalls allocation") {
    Subject subject;
    CHECK(subject.run(10, thrashing()).ids() == Ids{"heap_too_small"});
    CHECK(subject.remedy() == "Set -Xms2450m -Xmx2450m.");
    CHECK(Subject{}.run(10, Second{.stalled = 0.5}).ids() == Ids{"heap_too_small"});
    CHECK(Subject{}.run(10, with_live(700)).ids().empty());
    CHECK(
        Subject{}.run(10, Second{.cores = 0.02, .gc_cores = 0.015, .live = Figure{700 * mib}}).ids().empty());
}

TEST_CASE("garbage in an old generation that was not collected is not taken for a full heap") {
    Subject subject;
    CHECK(subject.run(10, Second{.gc_cores = 0.6, .after_gc = 700 * mib}).ids().empty());
    CHECK(subject.cannot_judge("heap_too_small"));
}

TEST_CASE("a cause is found when it accounts for much of the collecting, and hides the heap's size") {
    for (const auto& [cause, id] : {std::pair{"System.gc()", "explicit_gc"},
                                    {"G1 Humongous Allocation", "humongous"},
                                    {"Metadata GC Threshold", "metaspace"}}) {
        Second second = thrashing();
        second.pauses = {3, full(200ms, cause)};
        Subject subject;
        CHECK(subject.run(10, second).ids() == Ids{id});
        CHECK_FALSE(subject.diagnosis().advice.max_heap);
        second.pauses = {full(200ms), full(200ms), full(10ms, cause)};
        CHECK(Subject{}.run(10, second).ids() == Ids{"heap_too_small"});
    }
}

TEST_CASE("a few collections for metadata are part of starting") {
    Subject subject;
    subject.sample.uptime = 0s;
    CHECK(subject.run(6, Second{.pauses = {full(50ms, "Metadata GC Threshold")}}).ids().empty());
}

TEST_CASE("a pause is long only if it certainly was") {
    const auto ids_with = [](Figure<Seconds> length, std::int64_t count) {
        return Subject{}.run(3, Second{.pauses = {{.length = length, .count = count}}}).ids();
    };
    CHECK(ids_with({400ms}, 1) == Ids{"long_pauses"});
    CHECK(ids_with({800ms}, 2) == Ids{"long_pauses"});
    CHECK(ids_with({400ms}, 10).empty());
    CHECK(ids_with({400ms, Bound::upper}, 1).empty());
}

TEST_CASE("the longest pause is a bound if pauses that could not be told apart may hide a longer one") {
    Subject subject;
    subject.run(3, Second{.pauses = {{.length = {300ms}}, {.length = {500ms}, .count = 10}}});
    CHECK(subject.key_figure("longest_seconds") == Figure{0.5, Bound::upper});
    CHECK(figure_among(subject.diagnosis().findings.at(0).evidence, "longest_seconds") ==
          Figure{0.3, Bound::lower});
}

TEST_CASE("the mean of pauses keeps their bound") {
    Subject subject;
    subject.run(3, Second{.pauses = {{.length = {300ms}}, {.length = {100ms, Bound::upper}}}});
    CHECK(figure_among(subject.diagnosis().findings.at(0).evidence, "mean_seconds").bound == Bound::upper);
}

TEST_CASE("the remedy for humongous objects names a larger region than G1 has picked") {
    for (const auto& [gibibytes, size] : {std::pair{1, "=4m"}, {16, "=32m"}, {64, "=128m"}}) {
        Subject subject;
        subject.sample.memory.heap.max = 1024 * mib * gibibytes;
        subject.run(5, Second{.pauses = {full(50ms, "G1 Humongous Allocation")}});
        CHECK(subject.remedy().find(size) != std::string::npos);
    }
}

TEST_CASE("a runtime that is no JVM is not told to set a JVM's flag") {
    for (const char* cause : {"System.gc()", "G1 Humongous Allocation", "Metadata GC Threshold"}) {
        Subject subject;
        subject.sample.description.platform = Platform::other;
        subject.run(5, Second{.pauses = {full(50ms, cause)}});
        CHECK(subject.remedy().find("-X") == std::string::npos);
    }
}

TEST_CASE("stops that wait for threads, or are not the collector's, are slow safepoints") {
    CHECK(Subject{}.run(5, Second{.reaching = 0.2}).figure("mean_reaching_seconds") == Approx(0.1));
    CHECK(Subject{}.run(5, Second{.other_stops = 0.2}).figure("other_stops_ratio") == Approx(0.2));
    const Second starved{
        .cores = 0.3, .gc_cores = 0, .reaching = 0.06, .waited = 0.7, .neighbours = 0.7, .pauses = {}};
    CHECK(Subject{}.run(5, starved).ids() == Ids{"cpu_starved"});
}

TEST_CASE("one GC thread is a finding only with cores to spare") {
    for (const int cpus : {1, 4}) {
        Subject subject;
        subject.sample.description.collector = "Serial";
        subject.sample.scheduling = {.cpus = cpus, .limit = cpus};
        subject.run(5, Second{.gc_cores = 0.4, .pauses = {4, full(100ms)}});
        CHECK(subject.ids() == (cpus > 1 ? Ids{"single_threaded_gc"} : Ids{}));
    }
}

TEST_CASE("a quota is not blamed on neighbours") {
    Subject subject;
    subject.sample.scheduling = {.cpus = 2, .limit = 0.5};
    CHECK(subject.run(5, Second{.cores = 0.5, .waited = 0.5, .neighbours = 1, .throttled = 0.5}).ids() ==
          Ids{"cpu_throttled"});
    CHECK(subject.remedy().find("1.5 cores") != std::string::npos);
}

TEST_CASE("a leak has a range of time left that holds the truth") {
    Subject subject;
    CHECK(subject.run(100, [](int second) { return with_live(200 + 2 * second); }).ids() == Ids{"leak"});
    CHECK(subject.figure("growth_bytes_per_second") == Approx(2 * mib));
    CHECK(subject.figure("least_seconds_left") == Approx((850 - 398) / 2.0));
    CHECK(subject.figure("most_seconds_left") == Approx((1000 - 398) / 2.0));
}

TEST_CASE("the key figures and the advice go by the live set at the end") {
    Subject subject;
    subject.run(40, [](int second) { return with_live(second < 38 ? 20 : 300); });
    CHECK(subject.key_figure("live_bytes").value == 300 * mib);
    CHECK(subject.advised_mib(0.9) == 600);
}

TEST_CASE("a burst at the end counts as alive, but a rise that has come down before does not") {
    Subject burst;
    burst.run(20, [](int second) { return Second{.after_gc = (second < 19 ? 10 : 300) * mib}; });
    CHECK(burst.key_figure("live_bytes").value == 300 * mib);
    CHECK(burst.advised_mib(0.9) == 600);

    Subject sawtooth;
    sawtooth.run(40, [](int second) { return Second{.after_gc = (100 + second % 10 * 30) * mib}; });
    CHECK(sawtooth.key_figure("live_bytes").value == 100 * mib);
}

TEST_CASE("no heap is proposed that is too small for what has filled it since the live set was read") {
    Subject subject;
    subject.sample.resources.memory_limit = 800 * mib;
    subject.run(5, with_live(20)).run(15, Second{.after_gc = 600 * mib});
    REQUIRE(subject.ids() == Ids{"memory_limit"});
    CHECK(subject.remedy().starts_with("Raise the container's memory limit"));
}

TEST_CASE("an untouched heap just under its container's limit is found, and is blamed for a kill") {
    Subject subject;
    subject.sample.resources = {.resident = 300 * mib, .memory_limit = 1030 * mib};
    CHECK(subject.run(5, Second{}).ids() == Ids{"memory_limit"});
    subject.observation.end({.oom_killed = true});
    CHECK(subject.remedy().starts_with("Set -Xmx812m"));
    CHECK(subject.figure("assumed_outside_heap_bytes") == 64 * mib);
}

TEST_CASE("a runtime that commits only the heap that it uses is judged by the reading alone") {
    Subject subject;
    subject.sample.description.platform = Platform::dotnet;
    subject.sample.memory.heap = {.committed = 20 * mib, .max = 96 * mib};
    subject.sample.resources = {.resident = 40 * mib, .memory_limit = 128 * mib};
    CHECK(subject.run(5, Second{.after_gc = 10 * mib}).ids().empty());
}

TEST_CASE("a heap is cleared of a kill only if it is known to fit") {
    const auto remedy_with = [](std::optional<Bytes> max, std::optional<Bytes> limit) {
        Subject subject;
        subject.sample.description.platform = Platform::other;
        subject.sample.memory.heap.max = max;
        subject.sample.resources.memory_limit = limit;
        subject.run(3, Second{}).observation.end({.oom_killed = true});
        return subject.remedy();
    };
    CHECK(remedy_with(1000 * mib, 2000 * mib).starts_with("The heap was not the cause."));
    CHECK(remedy_with(std::nullopt, 1200 * mib).starts_with("Set the heap's maximum to 920 MiB"));
    CHECK(remedy_with(1000 * mib, std::nullopt).find("not the cause") == std::string::npos);
}

TEST_CASE("a remedy leaves room outside a heap that has not been touched") {
    Subject subject;
    subject.sample.resources = {.resident = 300 * mib};
    subject.sample.resources.memory_limit = 800 * mib;
    CHECK(subject.run(5, Second{}).ids() == Ids{"memory_limit"});
    CHECK(subject.remedy().starts_with("Set -Xmx616m"));
}

TEST_CASE("a cache that has levelled off is no leak") {
    for (const int full_at : {10, 40, 75}) {
        CHECK(Subject{}
                  .run(100, [&](int second) { return with_live(200 + 4 * std::min(second, full_at)); })
                  .ids()
                  .empty());
    }
    // Once it is full, nothing makes the old generation be collected again.
    Subject subject;
    subject.run(50, [](int second) { return with_live(200 + 4 * second); })
        .run(50, Second{.after_gc = 400 * mib});
    CHECK(subject.ids().empty());
}

TEST_CASE("a full collection that leaves less than earlier upper bounds rules out no leak") {
    Subject subject;
    subject.run(40, Second{.live = Figure{500 * mib, Bound::upper}}).run(5, with_live(400));
    CHECK(subject.ids().empty());
    CHECK(subject.cannot_judge("leak"));
    CHECK_FALSE(Subject{}.run(45, with_live(400)).cannot_judge("leak"));
}

TEST_CASE("a young process may grow while its heap is roomy") {
    Subject subject;
    subject.sample.uptime = 0s;
    CHECK(subject.run(30, [](int second) { return with_live(100 + 5 * second); }).ids().empty());
    CHECK(subject.cannot_judge("leak"));
}

TEST_CASE("a heap must fit its container with all else, and a kill comes first") {
    Subject subject;
    subject.sample.resources.memory_limit = 1200 * mib;
    CHECK(subject.run(3, Second{}).ids().empty());
    subject.sample.resources.memory_limit = 1060 * mib;
    CHECK(subject.run(3, Second{}).ids() == Ids{"memory_limit"});
    CHECK(subject.remedy().starts_with("Set -Xmx801m,"));
    subject.observation.end({});
    CHECK(subject.cannot_judge("oom_killed"));
    subject.observation.end({.oom_killed = true});
    CHECK(subject.ids() == Ids{"oom_killed"});
}

TEST_CASE("no heap is advised from the load before a kill") {
    Subject subject;
    CHECK(subject.run(10, Second{}).advised_mib(0.1) > 0);
    subject.observation.end({.oom_killed = true});
    CHECK(subject.advised_mib(0.1) == 0);
}

TEST_CASE("advice scales the heap with GC's cost, above the live set and within the container") {
    Subject subject;
    subject.run(10, Second{.gc_cores = 0.1});
    CHECK(subject.advised_mib(0.05) == Approx(2111).epsilon(0.03));
    CHECK(subject.advised_mib(0.2) == Approx(444).epsilon(0.03));
    CHECK(subject.advised_mib(0.9) == 333);
    CHECK(Subject{}.run(10, Second{.after_gc = 300 * mib}).advised_mib(0.9) == 600);
    subject.sample.resources.memory_limit = 2000 * mib;
    CHECK(subject.run(1, Second{.gc_cores = 0.1}).advised_mib(0.05) == 1600);
    CHECK(Subject{}.run(3, Second{}).advised_mib(0.1) == 0);
}

TEST_CASE("a day is kept in bounded memory, and a short incident in it is found" *
          doctest::test_suite("heavy")) {
    Subject subject;
    subject.run(40'000, Second{}).run(600, thrashing()).run(45'800, Second{});
    CHECK(subject.observation.slices().size() <= Observation::most_slices);
    CHECK(subject.observation.marks().size() <= Observation::most_marks);
    CHECK(subject.observation.whole().elapsed == 24h);
    const Diagnosis diagnosis = subject.diagnosis();
    REQUIRE(subject.ids() == Ids{"heap_too_small"});
    const auto [from, to] = diagnosis.findings[0].during.value_or(std::pair<WallTime, WallTime>{});
    CHECK(from >= WallTime{1'800'040'000s});
    CHECK(to <= WallTime{1'800'040'602s});
    CHECK(why::section_of(subject.observation, diagnosis).size() < 1'000'000);
}

TEST_CASE("a target's text stays text, however many causes it makes up") {
    Subject subject;
    subject.sample.description.service_name = "<script>\x1b[2J";
    subject.run(
        100, [](int second) { return Second{.pauses = {full(1ms, "\"><img " + std::to_string(second))}}; });
    CHECK(subject.observation.labels().size() <= Observation::most_labels);
    const std::string html = why::section_of(subject.observation, subject.diagnosis());
    CHECK(html.find("&#60;script&#62;") != std::string::npos);
    CHECK(html.find("<script") == std::string::npos);
    CHECK(html.find("<img") == std::string::npos);
    CHECK(why::text_report(subject.observation, subject.diagnosis()).find('\x1b') == std::string::npos);
}

TEST_CASE("the page marks a committed size that is only as of the last collection") {
    Subject subject;
    subject.sample.memory.committed_is_as_of_last_gc = true;
    subject.run(2, Second{});
    const std::string html = why::section_of(subject.observation, subject.diagnosis());
    CHECK(html.find(R"(committed <b data-values="~)") != std::string::npos);
}

TEST_CASE("a gap in a recording is not averaged over") {
    Subject subject;
    subject.run(5, Second{});
    subject.sample.uptime = 2h;
    subject.sample.follows_gap = true;
    subject.run(1, Second{}).sample.follows_gap = false;
    CHECK(subject.run(5, Second{}).observation.whole().elapsed == 10s);
}

TEST_CASE("a GC target is a percentage or a fraction") {
    for (const char* word : {"5%", "5", "0.05", "5.0 %"}) {
        CHECK(parse_gc_target(word) == Approx(0.05));
    }
    CHECK(parse_gc_target("0.5%") == Approx(0.005));
    for (const char* word : {"0", "100%", "-5%", "nan", "5x", "%"}) {
        CHECK_THROWS_AS(std::ignore = parse_gc_target(word), perfdata::Error);
    }
}

}  // namespace
}  // namespace why_tests
