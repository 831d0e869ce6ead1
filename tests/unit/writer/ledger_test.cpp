#include "collectors/ledger.hpp"

#include <doctest/doctest.h>

using namespace perfdata;
using namespace perfdata::detail;
using namespace std::chrono_literals;

namespace {

constexpr CauseId first{2};
constexpr CauseId second{3};

}  // namespace

TEST_CASE("the total includes the pause in progress, and a collector's time only finished ones") {
    Ledger ledger{};
    ledger.begin(CollectorKind::young, Activity::pause, first, 10ms);
    ledger.end(CollectorKind::young, Activity::pause, 13ms);
    ledger.begin(CollectorKind::young, Activity::pause, first, 20ms);
    const PauseStatistics pauses = ledger.statistics(25ms);
    CHECK(pauses.total == 8ms);
    CHECK(pauses.in_progress);
    CHECK(pauses.count == 1);
    CHECK(pauses.finished == 3ms);
    CHECK(ledger.of(CollectorKind::young).pause_time == 3ms);
    CHECK(ledger.of(CollectorKind::young).last_entry == 20ms);
    CHECK(ledger.of(CollectorKind::young).last_exit == 13ms);
}

TEST_CASE("pauses that overlap count once") {
    Ledger ledger{};
    ledger.begin(CollectorKind::young, Activity::pause, first, 10ms);
    ledger.begin(CollectorKind::full, Activity::pause, first, 12ms);
    ledger.begin(CollectorKind::full, Activity::pause, first, 13ms);
    ledger.end(CollectorKind::young, Activity::pause, 15ms);
    ledger.end(CollectorKind::full, Activity::pause, 16ms);
    ledger.end(CollectorKind::full, Activity::pause, 20ms);
    const PauseStatistics pauses = ledger.statistics(99ms);
    CHECK(pauses.total == 10ms);
    CHECK(pauses.longest == 10ms);
    CHECK(pauses.count == 1);
    CHECK(ledger.of(CollectorKind::young).pause_time == 5ms);
    CHECK(ledger.of(CollectorKind::full).pause_time == 8ms);
}

TEST_CASE("a bucket holds the pauses up to and including its bound") {
    Ledger ledger{};
    for (const std::chrono::nanoseconds length :
         {0ns, 100'000ns, 100'001ns, 10'000'000'000ns, 10'000'000'001ns}) {
        ledger.begin(CollectorKind::full, Activity::pause, first, 1h);
        ledger.end(CollectorKind::full, Activity::pause, 1h + length);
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
    ledger.begin(CollectorKind::concurrent, Activity::concurrent_phase, first, 1ms);
    CHECK(ledger.statistics(5ms).total == 0ms);
    ledger.begin(CollectorKind::young, Activity::pause, second, 6ms);
    CHECK(ledger.cause() == second);
    ledger.end(CollectorKind::young, Activity::pause, 7ms);
    CHECK(ledger.cause() == first);
    CHECK(ledger.last_cause == second);
    ledger.end(CollectorKind::concurrent, Activity::concurrent_phase, 9ms);
    CHECK(ledger.cause() == CauseId::no_gc);
    CHECK(ledger.last_cause == first);
    CHECK(ledger.statistics(10ms).total == 1ms);
}
