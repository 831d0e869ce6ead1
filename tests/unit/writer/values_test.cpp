#include <latch>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/unit/writer/published.hpp"

using namespace perfdata;
using namespace testing;

namespace {

/// Runs `work` on that many threads, all alive at once.
template <typename Work>
void on_threads(std::ptrdiff_t count, const Work& work) {
    std::latch all_done{count};
    std::vector<std::jthread> threads(static_cast<std::size_t>(count));
    for (std::jthread& thread : threads) {
        thread = std::jthread{[&] {
            work();
            all_done.arrive_and_wait();
        }};
    }
}

}  // namespace

TEST_CASE_FIXTURE(Published, "each kind of value reaches a reader, with its attributes") {
    const NameSpace http = region.name_space("app").name_space("http");
    http.counter("requests", Units::events).add(3);
    const PerfVariable depth = http.variable("depth", Units::none, 10);
    depth.add(-17);
    http.string("state", 16, "starting").set("up");
    region.constant("sun.limit", Units::bytes, 4096);
    region.constant("app.build", "release");
    region.sampled("app.busy", Units::ticks, Variability::monotonic, [] { return 12; });

    const Snapshot& snapshot = publish();
    const auto check = [&](std::string_view name, const Entry& wanted) {
        CAPTURE(std::string{name});
        const Entry found = snapshot.find(name).value_or(Entry{});
        CHECK(found.units == wanted.units);
        CHECK(found.variability == wanted.variability);
        CHECK(found.supported == wanted.supported);
        CHECK(found.integer == wanted.integer);
        CHECK(std::string{found.text} == std::string{wanted.text});
    };
    check("app.http.requests", {"", Units::events, Variability::monotonic, true, 3, ""});
    check("app.http.depth", {"", Units::none, Variability::variable, true, -7, ""});
    check("app.http.state", {"", Units::string, Variability::variable, true, 0, "up"});
    check("sun.limit", {"", Units::bytes, Variability::constant, false, 4096, ""});
    check("app.build", {"", Units::string, Variability::constant, true, 0, "release"});
    check("app.busy", {"", Units::ticks, Variability::monotonic, true, 12, ""});
    CHECK(depth.value() == -7);
}

TEST_CASE_FIXTURE(Published, "a bad or taken name is an error that leaves the region as it was") {
    region.constant("app.taken", Units::none, 1);
    const std::size_t entries = publish().size();
    const auto error_for = [&](std::string_view name) {
        return error_of([&] { std::ignore = region.counter(name, Units::events); });
    };
    for (const std::string& name : std::vector<std::string>{"",
                                                            ".a",
                                                            "a.",
                                                            "a..b",
                                                            "a b",
                                                            "a=b",
                                                            "a\nb",
                                                            {"a\0b", 3},
                                                            "perfdata.mine",
                                                            "sun.perfdata.size",
                                                            std::string(max_name_bytes + 1, 'x')}) {
        CAPTURE(name);
        CHECK(error_for(name) == Errc::invalid_argument);
    }
    CHECK(error_for("app.taken") == Errc::duplicate_name);
    CHECK(error_for("sun.os.hrt.frequency") == Errc::duplicate_name);
    CHECK(error_of([&] { region.constant("app.x", Units::string, 1); }) == Errc::invalid_argument);
    CHECK(error_of([&] { std::ignore = region.string("app.x", 1025); }) == Errc::invalid_argument);
    CHECK(error_of([&] { region.sampled("app.x", Units::none, Variability::variable, nullptr); }) ==
          Errc::invalid_argument);
    CHECK(publish().size() == entries);
    CHECK(error_for(std::string(max_name_bytes, 'x')) == std::nullopt);
    CHECK(error_for("app.größe") == std::nullopt);
}

TEST_CASE_FIXTURE(Published, "8 threads adding 10 million each lose nothing") {
    const PerfCounter counter = region.counter("app.adds", Units::events);
    on_threads(8, [&] {
        for (int done = 0; done < 10'000'000; ++done) {
            counter.add(1);
        }
    });
    CHECK(number(publish(), "app.adds") == 80'000'000);
}

TEST_CASE_FIXTURE(Published, "1,000 short-lived threads lose nothing, and each finds a lane") {
    const PerfCounter counter = region.counter("app.adds", Units::events);
    std::atomic<int> with_lane = 0;
    for (int round = 0; round < 250; ++round) {
        on_threads(4, [&] {
            for (int done = 0; done < 1000; ++done) {
                counter.add(1);
            }
            with_lane += perfdata_detail_lane_offset != 0 ? 1 : 0;
        });
    }
    CHECK(number(publish(), "app.adds") == 1'000'000);
    CHECK(with_lane == 1000);
}

TEST_CASE_FIXTURE(Published, "more threads than lanes lose nothing") {
    const PerfCounter counter = region.counter("app.adds", Units::events);
    on_threads(150, [&] {
        for (int done = 0; done < 100'000; ++done) {
            counter.add(2);
        }
    });
    CHECK(counter.value() == 30'000'000);
}

TEST_CASE_FIXTURE(Published, "threads make counters while others publish") {
    std::atomic<int> next = 0;
    on_threads(4, [&] {
        for (int made = 0; made < 500; ++made) {
            const int index = next++;
            region.counter("app.c" + std::to_string(index), Units::events).add(index);
            region.publish();
        }
    });
    const Snapshot& snapshot = publish();
    for (int index = 0; index < 2000; ++index) {
        REQUIRE(number(snapshot, "app.c" + std::to_string(index)) == index);
    }
}

TEST_CASE_FIXTURE(Published, "nothing monotonic falls") {
    constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
    const PerfCounter counter = region.counter("app.total", Units::events);
    std::int64_t source = 9;
    region.sampled("app.sampled", Units::events, Variability::monotonic, [&] { return source; });
    counter.add(most - 1);
    counter.add(-5);
    CHECK(number(publish(), "app.total") == most - 1);
    source = 4;
    std::jthread{[&] { counter.add(10); }}.join();
    CHECK(number(publish(), "app.total") >= most - 1);
    CHECK(number(publish(), "app.sampled") == 9);
}

TEST_CASE_FIXTURE(Published, "a text is cut between characters, and at a NUL") {
    const PerfString text = region.string("app.text", 5);
    text.set("abc€");
    CHECK(text.value() == "abc");
    text.set("ab€d");
    CHECK(publish().text("app.text") == "ab€");
    text.set({"a\0b", 3});
    CHECK(publish().text("app.text") == "a");
    region.constant("app.long", std::string(5000, 'x'));
    CHECK(publish().text("app.long") == std::string(max_text_bytes, 'x'));
}

TEST_CASE_FIXTURE(Published, "a callback that throws keeps its value and spoils no other") {
    int calls = 0;
    region.sampled("app.flaky", Units::none, Variability::variable,
                   [&] { return ++calls == 1 ? 5 : throw std::runtime_error{"no"}; });
    region.sampled("app.calls", Units::none, Variability::variable, [&] { return calls; });
    publish();
    const Snapshot& snapshot = publish();
    CHECK(number(snapshot, "app.flaky") == 5);
    CHECK(number(snapshot, "app.calls") == 2);
}

TEST_CASE_FIXTURE(Published, "a callback may use its region") {
    region.before_tick([&, made = false]() mutable {
        if (!std::exchange(made, true)) {
            region.constant("app.late", Units::none, region.status().ok() ? 1 : 0);
        }
        region.publish();
    });
    CHECK(number(publish(), "app.late") == 1);
}
