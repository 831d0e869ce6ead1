#include <doctest/doctest.h>

#include <cmath>
#include <map>
#include <string>
#include <utility>

#include "jstat_like/runtimes/follow_pace.hpp"
#include "jstat_like/runtimes/pause_queue.hpp"
#include "jstat_like/runtimes/runtime.hpp"
#include "tests/support/region_builder.hpp"

namespace {

using namespace pdstat;
using namespace std::chrono_literals;

/// The counters of a Serial JVM 25 whose ticks are milliseconds, and the runtime that reads them.
class MadeUpJvm {
public:
    std::map<std::string, std::int64_t> numbers{{"sun.os.hrt.frequency", 1000},
                                                {"sun.rt.createVmBeginTime", 1'000'000},
                                                {"sun.rt.safepoints", 0},
                                                {"sun.rt.safepointTime", 0},
                                                {"sun.rt.safepointSyncTime", 0}};
    std::map<std::string, std::string> texts{{"sun.gc.policy.name", "Copy:MSC"},
                                             {"java.property.java.version", "25"},
                                             {"sun.gc.cause", "No GC"},
                                             {"sun.gc.lastCause", "No GC"}};
    std::chrono::milliseconds wall_clock_error{};

    MadeUpJvm() {
        for (const char* name : {"invocations", "time", "lastEntryTime", "lastExitTime"}) {
            young(name) = 0;
        }
    }

    std::int64_t& young(const std::string& name) { return numbers["sun.gc.collector.0." + name]; }

    void begin_safepoint(std::int64_t at) {
        numbers["sun.rt.safepoints"] += 1;
        numbers["sun.rt.applicationTime"] += at - std::exchange(last_event_, at);
    }
    void end_safepoint(std::int64_t at) {
        numbers["sun.rt.safepointTime"] += at - std::exchange(last_event_, at);
    }

    void begin_pause(std::int64_t at, const std::string& cause = "Allocation Failure") {
        begin_safepoint(at);
        texts["sun.gc.lastCause"] = std::exchange(texts["sun.gc.cause"], cause);
        young("invocations") += 1;
        young("lastEntryTime") = at;
    }
    void end_pause(std::int64_t at) {
        young("lastExitTime") = at;
        young("time") += at - young("lastEntryTime");
        texts["sun.gc.lastCause"] = std::exchange(texts["sun.gc.cause"], "No GC");
        end_safepoint(at);
    }
    void pause(std::int64_t from, std::int64_t to, const std::string& cause = "Allocation Failure") {
        begin_pause(from, cause);
        end_pause(to);
    }

    Sample sample(std::chrono::milliseconds age) {
        testing::RegionBuilder builder;
        for (const auto& [name, value] : numbers) {
            builder.add(name, value);
        }
        for (const auto& [name, value] : texts) {
            builder.add_text(name, value);
        }
        const auto region = testing::parse_region(builder.bytes());
        const Look look{.pid = no_such_pid,
                        .region = &region,
                        .time = std::chrono::steady_clock::time_point{age},
                        .wall_time = WallTime{1000s + age + wall_clock_error},
                        .uptime = age + 30ms};
        if (!runtime_) {
            runtime_ = recognise_runtime(look, {.cpu = true, .memory = true, .pauses = true});
        }
        Sample result;
        runtime_->read(look, result);
        return result;
    }

    double paused_at(std::chrono::milliseconds age) {
        return value_of(sample(age).stops.paused).value_or(-1ms) / 1ms;
    }
    double stopped_at(std::chrono::milliseconds age) {
        return value_of(sample(age).stops.stopped).value_or(-1ms) / 1ms;
    }

    /// Each new pause as its count, its milliseconds and its cause.
    std::string pauses_at(std::chrono::milliseconds age) {
        std::string text;
        for (const Pause& one : sample(age).pauses.value_or(std::vector<Pause>{})) {
            text += std::to_string(one.count) + "x" + std::to_string(std::lround(one.length.value / 1ms)) +
                    " " + (one.kind == PauseKind::gc ? one.cause : "safepoint") + ";";
        }
        return text;
    }

private:
    static constexpr pid_t no_such_pid = -1;

    std::int64_t last_event_ = 0;
    std::unique_ptr<Runtime> runtime_;
};

TEST_CASE("the pause total holds while a pause's end is only half published") {
    MadeUpJvm jvm;
    jvm.pause(850, 900);
    jvm.begin_pause(1000);
    CHECK(jvm.paused_at(1300ms) == doctest::Approx(350));
    CHECK(jvm.paused_at(1400ms) == doctest::Approx(450));
    jvm.young("lastExitTime") = 1500;
    CHECK(jvm.paused_at(1500ms) == doctest::Approx(450));
    jvm.end_pause(1500);
    CHECK(jvm.paused_at(1600ms) == doctest::Approx(550));
}

TEST_CASE("a wall clock that is set does not lengthen or stop a pause in progress") {
    MadeUpJvm jvm;
    CHECK(jvm.paused_at(1000ms) == 0);
    jvm.begin_pause(1050);
    jvm.wall_clock_error = 1h;
    CHECK(jvm.paused_at(1100ms) == doctest::Approx(70));
    jvm.wall_clock_error = -1h;
    CHECK(jvm.paused_at(1200ms) == doctest::Approx(170));
}

TEST_CASE("stopped time holds the wait for threads once, on every version") {
    for (const auto& [version, expected] : {std::pair{"1.8.0_472", 30}, {"11.0.2", 30}, {"17", 50}}) {
        MadeUpJvm jvm;
        jvm.texts["java.property.java.version"] = version;
        jvm.numbers["sun.rt.safepointTime"] = 30;
        jvm.numbers["sun.rt.safepointSyncTime"] = 20;
        CHECK(jvm.stopped_at(1s) == doctest::Approx(expected));
    }
}

TEST_CASE("a safepoint that is not the collector's shows as it runs") {
    MadeUpJvm jvm;
    jvm.pause(990, 1000);
    CHECK(jvm.stopped_at(1000ms) == doctest::Approx(10));
    jvm.begin_safepoint(1200);
    CHECK(jvm.stopped_at(2000ms) == doctest::Approx(810).epsilon(0.001));
    CHECK(jvm.stopped_at(3000ms) == doctest::Approx(1810).epsilon(0.001));
    jvm.end_safepoint(3100);
    CHECK(jvm.stopped_at(4000ms) == doctest::Approx(1910));
    CHECK(jvm.paused_at(4000ms) == doctest::Approx(10));
}

TEST_CASE("time that the JVM's timers lose does not lengthen a safepoint in progress") {
    MadeUpJvm jvm;
    jvm.pause(990, 1000);
    CHECK(jvm.stopped_at(1000ms) == doctest::Approx(10));
    jvm.numbers["sun.rt.safepoints"] += 100'000;
    jvm.numbers["sun.rt.applicationTime"] -= 5000;
    jvm.pause(99'990, 100'000);
    CHECK(jvm.stopped_at(100'000ms) == doctest::Approx(20));
    jvm.begin_safepoint(100'200);
    CHECK(jvm.stopped_at(100'300ms) == doctest::Approx(120).epsilon(0.01));
}

TEST_CASE("two pauses between looks are exact, and more are one line that says so") {
    MadeUpJvm jvm;
    jvm.pause(10, 20);
    CHECK(jvm.pauses_at(100ms).empty());
    jvm.pause(110, 113, "System.gc()");
    jvm.pause(150, 157);
    CHECK(jvm.pauses_at(200ms) == "1x3 ;1x7 Allocation Failure;");
    for (const std::int64_t from : {210, 230, 250, 270}) {
        jvm.pause(from, from + 5);
    }
    CHECK(jvm.pauses_at(300ms) == "3x15 ;1x5 Allocation Failure;");
}

TEST_CASE("a cause is never another pause's") {
    MadeUpJvm jvm;
    CHECK(jvm.pauses_at(100ms).empty());
    jvm.pause(110, 113);
    jvm.begin_pause(190, "System.gc()");
    CHECK(jvm.pauses_at(200ms) == "1x3 ;");
    jvm.end_pause(230);
    jvm.begin_pause(290);
    CHECK(jvm.pauses_at(300ms) == "1x40 System.gc();");
}

TEST_CASE("a pause that is only half published waits for the next look") {
    MadeUpJvm jvm;
    CHECK(jvm.pauses_at(100ms).empty());
    jvm.begin_pause(110);
    CHECK(jvm.pauses_at(115ms).empty());
    jvm.young("lastExitTime") = 120;
    CHECK(jvm.pauses_at(120ms).empty());
    jvm.end_pause(120);
    CHECK(jvm.pauses_at(140ms) == "1x10 Allocation Failure;");
}

TEST_CASE("a sample has a pause that has ended, even if its safepoint is not yet recorded") {
    MadeUpJvm jvm;
    jvm.numbers.insert(
        {{"sun.gc.generation.1.space.0.used", 900}, {"sun.gc.generation.1.space.0.capacity", 1000}});
    CHECK(jvm.pauses_at(100ms).empty());
    jvm.pause(110, 120);
    jvm.numbers["sun.rt.safepointTime"] = 0;
    const Sample early = jvm.sample(121ms);
    CHECK(early.pauses.value_or(std::vector<Pause>{}).size() == 1);
    CHECK_FALSE(early.memory.heap.used_after_gc);
    jvm.numbers["sun.rt.safepointTime"] = 12;
    jvm.numbers["sun.gc.generation.1.space.0.used"] = 300;
    CHECK(jvm.sample(140ms).memory.heap.used_after_gc == Figure<Bytes>{300});
}

TEST_CASE("other safepoints are lines of their own, once they have ended") {
    MadeUpJvm jvm;
    CHECK(jvm.pauses_at(100ms).empty());
    jvm.begin_safepoint(110);
    CHECK(jvm.pauses_at(140ms).empty());
    jvm.end_safepoint(150);
    CHECK(jvm.pauses_at(200ms) == "1x40 safepoint;");

    jvm.pause(210, 220);
    jvm.begin_safepoint(230);
    jvm.end_safepoint(260);
    CHECK(jvm.pauses_at(300ms) == "1x10 Allocation Failure;1x30 safepoint;");
}

TEST_CASE("the heap in use is unknown where its counters move only at collections") {
    MadeUpJvm jvm;
    for (const std::string space : {"0.space.0", "0.space.1", "0.space.2", "1.space.0"}) {
        jvm.numbers["sun.gc.generation." + space + ".used"] = 100;
        jvm.numbers["sun.gc.generation." + space + ".capacity"] = 1000;
    }
    jvm.pause(10, 20);
    const MemoryUse heap = jvm.sample(1s).memory.heap;
    CHECK_FALSE(heap.used);
    CHECK(heap.used_after_gc == Figure<Bytes>{400});
    CHECK(heap.committed == 3000);
    jvm.numbers["sun.os.hrt.ticks"] = 2000;
    CHECK(jvm.sample(2s).memory.heap.used == Figure<Bytes>{400});
}

TEST_CASE("Metaspace is known only while few classes have been loaded since a collection") {
    MadeUpJvm jvm;
    jvm.numbers.insert({{"sun.gc.metaspace.used", 5000},
                        {"sun.gc.metaspace.capacity", 6000},
                        {"java.cls.loadedClasses", 900}});
    jvm.numbers.insert(
        {{"sun.gc.generation.1.space.0.used", 1}, {"sun.gc.generation.1.space.0.capacity", 2}});
    jvm.texts["java.rt.vmArgs"] = "-XX:MaxMetaspaceSize=1g -XX:MaxMetaspaceSize=64M -Xmx1g";
    const auto metaspace = [&](std::chrono::milliseconds age) {
        return jvm.sample(age).memory.pools.at(0).use;
    };
    CHECK_FALSE(metaspace(1s).used);
    CHECK_FALSE(metaspace(1s).used_after_gc);
    CHECK(metaspace(1s).max == 64 << 20);
    jvm.pause(1100, 1110);
    CHECK(metaspace(2s).used == Figure<Bytes>{5000});
    jvm.numbers["java.cls.loadedClasses"] = 3000;
    CHECK_FALSE(metaspace(3s).used);
    CHECK(metaspace(3s).used_after_gc == Figure<Bytes>{5000});
}

TEST_CASE("a native image has its own heap, and is not taken for HotSpot") {
    MadeUpJvm image;
    image.texts = {{"java.property.java.vm.name", "Substrate VM"}};
    image.numbers.insert({{"sun.gc.generation.0.spaces", 3},
                          {"sun.gc.generation.0.maxCapacity", 1000},
                          {"sun.gc.generation.0.space.0.used", 100},
                          {"sun.gc.generation.0.space.1.used", 20},
                          {"sun.gc.generation.0.space.2.used", 3},
                          {"sun.gc.generation.1.maxCapacity", 9000},
                          {"sun.gc.generation.1.space.3.used", 4000}});
    const Sample sample = image.sample(1s);
    CHECK(sample.memory.heap.used == Figure<Bytes>{4123});
    CHECK(sample.memory.heap.max == 10000);
    CHECK_FALSE(sample.memory.heap.committed);
    CHECK(sample.cpu.groups.empty());
}

TEST_CASE("pauses that nobody takes are merged, and none is lost") {
    PauseQueue queue;
    for (int count = 0; count < 100'000; ++count) {
        queue.add({.collector = "Copy", .length = {1ms}});
    }
    const std::vector<Pause> pauses = queue.take();
    CHECK(pauses.size() == 4096);
    CHECK(pauses.back().count == 100'000 - 4095);
}

TEST_CASE("looks are frequent while pauses are, and rare while the process is idle") {
    FollowPace pace;
    std::chrono::steady_clock::time_point now;
    pace.update(now, 0);
    pace.update(now += 1min, 0);
    CHECK(pace.period() == 1280ms);
    pace.update(now += 1280ms, 3);
    pace.update(now += 50ms, 1);
    CHECK(pace.period() == 20ms);
    for (int second = 0; second < 20; ++second) {
        pace.update(now += 1s, 1);
    }
    CHECK(pace.period() == 80ms);
}

}  // namespace
