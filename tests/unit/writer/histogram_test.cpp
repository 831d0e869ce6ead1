#include <perfdata/perfdata.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <string>
#include <vector>

#include "tests/unit/writer/published.hpp"

using namespace perfdata;
using namespace testing;

TEST_CASE_FIXTURE(Published, "a histogram's bucket holds the values up to and including its bound") {
    // Some bounds lie within one power of two, and some far apart.
    const std::vector<std::int64_t> bounds{0, 1, 7, 8, 9, 10, 11, 12, 1000, 1024, std::int64_t{1} << 61};
    const PerfHistogram sizes = region.histogram("app.size", Units::bytes, bounds);
    std::vector<std::int64_t> values(2100);
    std::ranges::iota(values, 0);
    values.insert(values.end(), {bounds.back(), bounds.back() + 1});
    for (const std::int64_t value : values) {
        sizes.record(value);
    }
    sizes.record(-1);

    const Snapshot& snapshot = publish();
    for (const std::int64_t bound : bounds) {
        CHECK(number(snapshot, "app.size.le." + std::to_string(bound)) ==
              std::ranges::count_if(values, [&](std::int64_t value) { return value <= bound; }));
    }
    CHECK(number(snapshot, "app.size.count") == std::ssize(values));
    CHECK(number(snapshot, "app.size.sum") == std::reduce(values.begin(), values.end()));
    CHECK(number(snapshot, "app.size.histogram_bounds") == std::ssize(bounds));
}

TEST_CASE_FIXTURE(Published, "a histogram loses nothing, and each snapshot's count is that of its buckets") {
    constexpr std::int64_t thread_count = 70;  // more than there are lanes
    constexpr std::int64_t each = 30'000;
    const PerfHistogram values = region.histogram("app.h", Units::none, std::array<std::int64_t, 3>{0, 1, 2});
    std::vector<std::jthread> threads(thread_count);
    for (std::jthread& thread : threads) {
        thread = std::jthread{[&] {
            for (std::int64_t done = 0; done < each; ++done) {
                values.record(done % 3);
            }
        }};
        const Snapshot& snapshot = publish();
        CHECK(number(snapshot, "app.h.count") == number(snapshot, "app.h.le.2"));
        CHECK(number(snapshot, "app.h.le.1") <= number(snapshot, "app.h.le.2"));
    }
    threads.clear();
    const Snapshot& snapshot = publish();
    CHECK(number(snapshot, "app.h.count") == thread_count * each);
    CHECK(number(snapshot, "app.h.le.0") == thread_count * each / 3);
    CHECK(number(snapshot, "app.h.sum") == thread_count * each);
}

TEST_CASE_FIXTURE(Published, "a histogram with bad bounds or a bad name is refused, and leaves no entry") {
    const std::size_t entries = publish().size();
    const auto error_for = [&](const std::string& name, const std::vector<std::int64_t>& bounds) {
        return error_of([&] { std::ignore = region.histogram(name, Units::none, bounds); });
    };
    std::vector<std::int64_t> too_many(64);
    std::ranges::iota(too_many, 0);
    for (const auto& bounds : std::vector<std::vector<std::int64_t>>{{}, {-1, 2}, {2, 2}, {3, 2}, too_many}) {
        CHECK(error_for("app.h", bounds) == Errc::invalid_argument);
    }
    CHECK(error_for(std::string(245, 'x'), {1}) == Errc::invalid_argument);
    CHECK(publish().size() == entries);
    too_many.pop_back();
    CHECK_FALSE(error_for("app.h", too_many));
    CHECK(error_for("app.h", {1}) == Errc::duplicate_name);
}

TEST_CASE_FIXTURE(Published, "a timer records its lifetime") {
    const PerfHistogram times =
        region.histogram("app.t", Units::ticks, std::array<std::int64_t, 1>{1'000'000});
    const auto before = std::chrono::steady_clock::now();
    {
        const TimerScope timer{times};
        burn(3ms);
    }
    const auto elapsed = std::chrono::steady_clock::now() - before;
    const Snapshot& snapshot = publish();
    CHECK(number(snapshot, "app.t.count") == 1);
    CHECK(number(snapshot, "app.t.le.1000000") == 0);
    CHECK(time_of(snapshot, "app.t.sum") <= elapsed);
}

TEST_CASE("C has the histogram and the timer too") {
    perfdata_region* region = nullptr;
    perfdata_histogram* times = nullptr;
    const std::array<std::int64_t, 1> bounds{1'000'000};
    REQUIRE(perfdata_region_open(nullptr, &region) == PERFDATA_OK);
    CHECK(perfdata_histogram_create(region, "app.t", PERFDATA_UNITS_TICKS, nullptr, 1, &times) ==
          PERFDATA_INVALID_ARGUMENT);
    perfdata_histogram_record(times, 1);
    REQUIRE(perfdata_histogram_create(region, "app.t", PERFDATA_UNITS_TICKS, bounds.data(), 1, &times) ==
            PERFDATA_OK);
    perfdata_histogram_record(times, 5);
    const std::int64_t started = perfdata_timer_start();
    burn(3ms);
    perfdata_timer_stop(times, started);
    perfdata_region_publish(region);

    Reader reader = Reader::attach(::getpid());
    CHECK(number(reader.sample(), "app.t.count") == 2);
    CHECK(number(reader.sample(), "app.t.le.1000000") == 1);
    perfdata_region_close(region);
}
