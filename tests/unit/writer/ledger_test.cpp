#include "collectors/ledger.hpp"

#include <doctest/doctest.h>

using namespace perfdata;
using namespace perfdata::detail;
using namespace std::chrono_literals;

namespace {

constexpr CollectorNumber young = 0;
constexpr CollectorNumber full = 1;
constexpr CollectorNumber concurrent = 2;
constexpr CauseId first{2};
constexpr CauseId second{3};

}  // namespace

TEST_CASE("the total includes the pause in progress, and a collector's time only finished ones") {
    Ledger ledger{};
    ledger.begin(young, Activity::pause, first, 10ms);
    ledger.end(young, Activity::pause, 13ms);
    ledger.begin(young, Activity::pause, first, 20ms);
    const PauseStatistics pauses = ledger.statistics(25ms);
    CHECK(pauses.total == 8ms);
    CHECK(pauses.in_progress);
    CHECK(pauses.count == 1);
    CHECK(pauses.finished == 3ms);
    CHECK(ledger.accounts[young].pause_time == 3ms);
    CHECK(ledger.accounts[young].last_entry == 20ms);
    CHECK(ledger.accounts[young].last_exit == 13ms);
}

TEST_CASE("pauses that overlap count once") {
    Ledger ledger{};
    ledger.begin(young, Activity::pause, first, 10ms);
    ledger.begin(full, Activity::pause, first, 12ms);
    ledger.begin(full, Activity::pause, first, 13ms);
    ledger.end(young, Activity::pause, 15ms);
    ledger.end(full, Activity::pause, 16ms);
    ledger.end(full, Activity::pause, 20ms);
    const PauseStatistics pauses = ledger.statistics(99ms);
    CHECK(pauses.total == 10ms);
    CHECK(pauses.longest == 10ms);
    CHECK(pauses.count == 1);
    CHECK(ledger.accounts[young].pause_time == 5ms);
    CHECK(ledger.accounts[full].pause_time == 8ms);
}

TEST_CASE("a bucket holds the pauses up to and including its bound") {
    Ledger ledger{};
    for (const std::chrono::nanoseconds length :
         {0ns, 100'000ns, 100'001ns, 10'000'000'000ns, 10'000'000'001ns}) {
        ledger.begin(full, Activity::pause, first, 1h);
        ledger.end(full, Activity::pause, 1h + length);
    }
    const PauseStatistics pauses = ledger.statistics(2h);
    CHECK(pauses.at_most.front() == 2);
    CHECK(pauses.at_most[1] == 3);
    CHECK(pauses.at_most[14] == 3);
    CHECK(pauses.at_most.back() == 4);
    CHECK(pauses.count == 5);
    CHECK(pause_bucket_bounds.back() == 10s);
}

TEST_CASE("a concurrent phase is no pause, and its cause shows between pauses") {
    Ledger ledger{};
    ledger.begin(concurrent, Activity::concurrent_phase, first, 1ms);
    CHECK(ledger.statistics(5ms).total == 0ms);
    ledger.begin(young, Activity::pause, second, 6ms);
    CHECK(ledger.cause() == second);
    ledger.end(young, Activity::pause, 7ms);
    CHECK(ledger.cause() == first);
    CHECK(ledger.last_cause == second);
    ledger.end(concurrent, Activity::concurrent_phase, 9ms);
    CHECK(ledger.cause() == CauseId::no_gc);
    CHECK(ledger.last_cause == first);
    CHECK(ledger.statistics(10ms).total == 1ms);
}

TEST_CASE("pauses that overlap finish as one, under the collector that ends last") {
    Ledger ledger{};
    ledger.begin(young, Activity::pause, first, 10ms);
    ledger.begin(full, Activity::pause, second, 12ms);
    CHECK_FALSE(ledger.end(young, Activity::pause, 15ms));
    const FinishedPause pause = ledger.end(full, Activity::pause, 16ms).value_or(FinishedPause{});
    CHECK(pause.sequence == 1);
    CHECK(pause.collector == full);
    CHECK(pause.cause == second);
    CHECK(pause.start == 10ms);
    CHECK(pause.length == 6ms);
    CHECK_FALSE(ledger.end(full, Activity::pause, 17ms));
    CHECK_FALSE(ledger.is_paused());
}

TEST_CASE("an undecided pause that overlaps one of its own collector counts once") {
    Ledger ledger{};
    ledger.begin(undecided, Activity::pause, first, 10ms);
    ledger.begin(full, Activity::pause, second, 12ms);
    ledger.decide(full);
    ledger.end(full, Activity::pause, 13ms);
    ledger.end(full, Activity::pause, 15ms);
    CHECK(ledger.accounts[full].pause_time == 5ms);
    CHECK(ledger.statistics(99ms).total == 5ms);
}

TEST_CASE("abandoning a pause keeps what was shown of it, and leaves another's pause its own length") {
    Ledger ledger{};
    ledger.begin(young, Activity::pause, first, 10ms);
    ledger.shown_until = 40ms;
    ledger.begin(full, Activity::pause, second, 100ms);
    ledger.abandon(young);
    CHECK(ledger.statistics(101ms).total == 31ms);
    ledger.end(full, Activity::pause, 102ms);
    const PauseStatistics pauses = ledger.statistics(200ms);
    CHECK(pauses.total == 32ms);
    CHECK(pauses.longest == 2ms);
    CHECK(pauses.count == 1);
    CHECK(ledger.accounts[young].pause_time == 0ms);
    CHECK(ledger.accounts[young].last_entry <= ledger.accounts[young].last_exit);
}
