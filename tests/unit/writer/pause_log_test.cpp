#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "tests/unit/writer/monitored.hpp"

using namespace perfdata;
using namespace testing;

namespace {

/// The fields of each pause in the log, by its sequence number.
std::map<std::int64_t, std::vector<std::string>> logged_pauses(const Snapshot& snapshot) {
    std::map<std::int64_t, std::vector<std::string>> pauses;
    for (const Entry entry : snapshot) {
        std::istringstream page{std::string{entry.name.starts_with("sun.gc.pause.log.") ? entry.text : ""}};
        for (std::string pause; page >> pause;) {
            std::istringstream text{pause + ','};
            auto& fields = pauses[std::stoll(pause)];
            for (std::string field; std::getline(text, field, ',');) {
                fields.push_back(field);
            }
        }
    }
    return pauses;
}

void pause_often(const Collector& collector, int times) {
    for (int done = 0; done < times; ++done) {
        const PauseScope pause{collector, "Often"};
    }
}

}  // namespace

TEST_CASE_FIXTURE(Monitored,
                  "the log has each pause, with the heap after it if its own thread reported that") {
    const HeapSpace eden = gc.space(Space::eden);
    gc.space(Space::old).update(100, 200);
    gc.space(Space::metaspace).update(1000, 2000);
    {
        const PauseScope pause{young, "Eden full"};
        eden.update(5, 50);
    }
    {
        const PauseScope pause{marker, "Remark"};
        std::jthread{[&] { eden.update(6, 50); }}.join();
    }
    const Snapshot& snapshot = publish();
    const auto pauses = logged_pauses(snapshot);
    REQUIRE(pauses.size() == 2);
    const auto text_of = [&](std::string_view name) { return std::to_string(number(snapshot, name)); };
    CHECK(pauses.at(1) == std::vector<std::string>{"1", "0", "2", text_of("sun.gc.collector.0.lastEntryTime"),
                                                   text_of("sun.gc.collector.0.time"), "105"});
    CHECK(pauses.at(2) == std::vector<std::string>{"2", "2", "3", text_of("sun.gc.collector.2.lastEntryTime"),
                                                   text_of("sun.gc.collector.2.time"), ""});
    CHECK(snapshot.text("sun.gc.pause.cause.2") == "Eden full");
    CHECK(snapshot.text("sun.gc.pause.cause.3") == "Remark");
}

TEST_CASE_FIXTURE(Monitored, "the log holds at least the latest 241 pauses, however they fall among ticks") {
    std::int64_t count = 0;
    for (const int times : {250, 7, 1, 15, 240, 1000, 3}) {
        pause_often(young, times);
        count += times;
        const auto pauses = logged_pauses(publish());
        CHECK(pauses.rbegin()->first == count);
        CHECK(std::distance(pauses.upper_bound(count - 241), pauses.end()) == 241);
    }
}

TEST_CASE("a small region keeps its room for the host's values") {
    Monitored monitored{{.period = 0ms, .capacity_bytes = 8192}};
    pause_often(monitored.young, 300);
    CHECK(logged_pauses(monitored.publish()).empty());
    CHECK(monitored.region.status().ok());
}

TEST_CASE_FIXTURE(Monitored,
                  "pauses that several threads log during ticks are whole, and none overlaps the next") {
    std::vector<std::jthread> threads;
    for (const Collector& collector : {young, marker}) {
        threads.emplace_back([collector](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
                pause_often(collector, 50);
                std::this_thread::yield();
            }
        });
    }
    int faults = 0;
    for (std::size_t seen = 0; seen < 10'000;) {
        std::int64_t last_end = 0;
        for (const auto& [sequence, fields] : logged_pauses(publish())) {
            faults += fields.size() == 6 && std::stoll(fields.at(3)) >= last_end ? 0 : 1;
            last_end = std::stoll(fields.at(3)) + std::stoll(fields.at(4));
            ++seen;
        }
    }
    CHECK(faults == 0);
}
