#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "tests/unit/writer/published.hpp"

using namespace perfdata;
using namespace testing;
namespace fs = std::filesystem;

TEST_CASE("the file is private, named by the pid, and goes with the region") {
    fs::path path;
    {
        const Region region;
        CHECK(eventually([&] { return region.status().ok(); }));
        const RegionStatus status = region.status();
        CHECK(status.placement == Placement::file);
        path = status.path;
        CHECK(path.filename() == std::to_string(getpid()));
        CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
    }
    CHECK(eventually([&] { return !fs::exists(path); }));
}

TEST_CASE("opening waits for the file to be made, and closing for its removal" *
          doctest::test_suite("quiet")) {
    const Region region;
    CHECK(region.status().ok());
    CHECK(fs::exists(region.status().path));
    region.close();
    CHECK_FALSE(fs::exists(region.status().path));
}

TEST_CASE("options out of range are refused") {
    for (const RegionOptions& options :
         {RegionOptions{.period = -1ms}, RegionOptions{.period = 2h}, RegionOptions{.capacity_bytes = 100},
          RegionOptions{.capacity_bytes = (64U << 20U) + 1}}) {
        CHECK(error_of([&] { const Region region{options}; }) == Errc::invalid_argument);
    }
}

TEST_CASE("the thread publishes without being asked") {
    Published published{{.period = 5ms}};
    published.region.counter("app.n", Units::events).add(4);
    CHECK(eventually([&] { return published.reader.sample().integer("app.n") == 4; }));
    CHECK(time_of(published.reader.sample(), "perfdata.period") == 5ms);
}

TEST_CASE("opening in the background leaves the file to the first tick") {
    const Region region{{.period = 0ms, .open_in_background = true}};
    CHECK(region.status().placement == Placement::none);
    region.publish();
    CHECK(region.status().placement == Placement::file);
}

TEST_CASE("values that do not fit keep counting, and both sides learn of it") {
    std::vector<std::string> warnings;
    Published published{
        {.period = 0ms, .capacity_bytes = 4096, .log = [&](LogLevel level, std::string_view line) {
             if (level == LogLevel::warning) {
                 warnings.emplace_back(line);
             }
         }}};
    const std::size_t before = published.publish().size();
    constexpr std::size_t made = 2000;
    for (std::size_t index = 0; index < made; ++index) {
        const PerfCounter counter = published.region.counter("app.c" + std::to_string(index), Units::events);
        counter.add(7);
        REQUIRE(counter.value() == 7);
    }
    const Snapshot& snapshot = published.publish();
    const RegionStatus status = published.region.status();
    CHECK(status.omitted == made - (snapshot.size() - before));
    CHECK(status.omitted > 0);
    CHECK_FALSE(status.ok());
    CHECK(snapshot.overflow_bytes() == status.omitted * 40);
    CHECK(warnings.size() == 1);
}

TEST_CASE_FIXTURE(Published, "a second region leaves the first one's file alone, and takes over after it") {
    region.constant("app.first", Units::none, 1);
    const Region second{{.period = 1ms}};
    CHECK(eventually([&] { return second.status().placement == Placement::memory; }));
    CHECK(second.status().problem.find("locked") != std::string::npos);
    CHECK(publish().integer("app.first") == 1);
    region.close();
    CHECK(eventually([&] { return second.status().ok(); }));
}

TEST_CASE_FIXTURE(Published, "one tick repairs a file that was deleted, cut, replaced or linked") {
    region.counter("app.n", Units::events).add(42);
    region.publish();
    const fs::path path = region.status().path;
    const fs::path other = fs::temp_directory_path() / ("perfdata-link-" + std::to_string(getpid()));
    const std::uintmax_t size = fs::file_size(path);
    SUBCASE("deleted") { fs::remove(path); }
    SUBCASE("emptied") { fs::resize_file(path, 0); }
    SUBCASE("cut and grown back") {
        fs::resize_file(path, 100);
        fs::resize_file(path, size);
    }
    SUBCASE("replaced by a link") {
        fs::remove(path);
        fs::create_symlink(other, path);
    }
    SUBCASE("given a second name") { fs::create_hard_link(path, other); }
    region.publish();
    CHECK(fs::hard_link_count(path) == 1);
    CHECK(fs::is_regular_file(fs::symlink_status(path)));
    CHECK(Reader::open(path).sample().integer("app.n") == 42);
    fs::remove(other);
}

TEST_CASE("handles outlive their region, and callbacks do not") {
    const auto token = std::make_shared<int>(0);
    auto region = std::make_unique<Region>();
    const PerfCounter counter = region->counter("app.n", Units::events);
    region->sampled("app.s", Units::none, Variability::variable, [token] { return *token; });
    region.reset();
    CHECK(token.use_count() == 1);
    const Region next;
    counter.add(2);
    CHECK(counter.value() == 2);
}

TEST_CASE_FIXTURE(Published, "a callback may close its region") {
    region.before_tick([&] { region.close(); });
    region.publish();
    CHECK(region.status().placement == Placement::none);
    CHECK_FALSE(fs::exists(region.status().path));
}

TEST_CASE_FIXTURE(Published, "a thread can be stopped by a signal while its publish() runs callbacks") {
    sigset_t blocked;
    sigfillset(&blocked);
    region.before_tick([&] { pthread_sigmask(SIG_SETMASK, nullptr, &blocked); });
    region.publish();
    CHECK(sigismember(&blocked, SIGPWR) == 0);
}

TEST_CASE_FIXTURE(Published, "a child leaves its parent's file alone, and can carry on under its own pid") {
    const PerfCounter counter = region.counter("app.n", Units::events);
    counter.add(1);
    region.publish();
    const pid_t child = fork();
    if (child == 0) {
        counter.add(10);
        region.publish();
        const bool was_inert = region.status().placement == Placement::none;
        region.reopen();
        const std::string path = region.status().path;
        const bool is_own = fs::path{path}.filename() == std::to_string(getpid()) &&
                            Reader::open(path).sample().integer("app.n") == 11;
        region.close();
        _exit(was_inert && is_own ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    CHECK(status == 0);
    CHECK(reader.sample().integer("app.n") == 1);
    CHECK(fs::exists(region.status().path));
}
