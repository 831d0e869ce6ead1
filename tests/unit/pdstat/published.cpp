// What pdstat makes of regions that this library's writer would not publish today, or only for a moment.
#include "jstat_like/runtimes/published/published.hpp"

#include <doctest/doctest.h>

#include <map>
#include <string>

#include "tests/support/region_builder.hpp"

namespace {

/// Reads made-up counters as those of a live process.
class MadeUpWriter {
public:
    pdstat::Sample read() {
        testing::RegionBuilder builder;
        for (const auto& [name, value] : numbers) {
            builder.add(name, value);
        }
        for (const auto& [name, text] : texts) {
            builder.add_text(name, text);
        }
        for (const auto& [name, value] : last_numbers) {
            builder.add(name, value);
        }
        const perfdata::Snapshot region = testing::parse_region(builder.bytes());
        const pdstat::Look look{.pid = 1, .region = &region};
        if (!runtime_) {
            runtime_ = pdstat::published::recognise(
                look, {.cpu = true, .memory = true, .pauses = true, .activity = true});
        }
        pdstat::Sample sample;
        runtime_->read(look, sample);
        return sample;
    }

    /// The pauses that a reader gets after a tick with these totals.
    std::vector<pdstat::Pause> pauses_at(std::int64_t count, std::int64_t milliseconds) {
        numbers["perfdata.generation"] += 2;
        numbers["sun.gc.pause.count"] = count;
        numbers["sun.gc.pause.time"] = milliseconds;
        return read().pauses.value_or(std::vector<pdstat::Pause>{});
    }

    std::map<std::string, std::int64_t> numbers{{"perfdata.generation", 2}, {"sun.os.hrt.frequency", 1000}};
    std::map<std::string, std::string> texts{{"sun.gc.collector.1.name", "Compact"}};
    std::map<std::string, std::int64_t> last_numbers;

private:
    std::unique_ptr<pdstat::Runtime> runtime_;
};

}  // namespace

TEST_CASE_FIXTURE(MadeUpWriter, "a writer without a log gives its pauses by their totals") {
    CHECK(pauses_at(5, 100).empty());
    const auto pauses = pauses_at(8, 130);
    REQUIRE(pauses.size() == 1);
    CHECK(pauses[0].count == 3);
    CHECK(pauses[0].collector == "Compact");
    CHECK(pauses[0].length.value.count() == doctest::Approx(0.03));
}

TEST_CASE_FIXTURE(MadeUpWriter, "a pause that reaches the log a tick after its count is waited for") {
    texts["sun.gc.pause.log.0"] = "1,1,2,0,10,";
    CHECK(pauses_at(1, 10).empty());
    CHECK(pauses_at(2, 30).empty());
    texts["sun.gc.pause.log.0"] += " 2,1,2,50,20,77";
    const auto pauses = pauses_at(2, 30);
    REQUIRE(pauses.size() == 1);
    CHECK(pdstat::value_of(pauses[0].heap_after) == 77);
}

TEST_CASE_FIXTURE(MadeUpWriter, "malformed entries of the log count as missed") {
    CHECK(pauses_at(0, 0).empty());
    texts["sun.gc.pause.log.0"] =
        "1,9,2,0,10, 2,1,2,-5,10, x 4,1,2,9223372036854775807,10, 5,1,2,0,10, 5,1,2,0,10,";
    const auto pauses = pauses_at(5, 50);
    REQUIRE(pauses.size() == 2);
    CHECK(pauses[0].count * pauses[1].count == 4);
}

TEST_CASE_FIXTURE(MadeUpWriter, "a histogram that lacks a bucket is dropped, and not exported in pieces") {
    numbers.insert({{"app.h.count", 3}, {"app.h.sum", 9}, {"app.h.le.1", 1}, {"app.plain.le.1", 1}});
    last_numbers["app.h.histogram_bounds"] = 2;
    const pdstat::ApplicationFigures figures = read().application;
    CHECK(figures.histograms.empty());
    CHECK(figures.dropped == 1);
    REQUIRE(figures.kinds->size() == 1);
    CHECK(figures.kinds->front().name == "app.plain.le.1");
}

TEST_CASE_FIXTURE(MadeUpWriter, "time stopped is an upper bound once a pause has been abandoned") {
    numbers["sun.gc.total_pause_time"] = 500;
    CHECK(read().stops.stopped == pdstat::Figure{pdstat::Seconds{0.5}});
    numbers["sun.gc.pause.abandoned_time"] = 400;
    CHECK(read().stops.stopped == pdstat::Figure{pdstat::Seconds{0.5}, pdstat::Bound::upper});
}
