#include <algorithm>
#include <string>
#include <vector>

#include "tests/unit/writer/monitored.hpp"

using namespace perfdata;
using namespace testing;

namespace {

constexpr std::int64_t every_byte = 0x0101'0101'0101'0101;

/// Keeps every kind of value changing, in patterns that a torn copy would break.
class BusyWriters {
public:
    explicit BusyWriters(Monitored& monitored) : m_{monitored} {
        eden_.update(0, 0);
        // A pause for the same collector from two threads would overlap, so that totals need not add up.
        threads_.emplace_back([this](const std::stop_token& stop) { collect(stop); });
        threads_.emplace_back([this](const std::stop_token& stop) { mutate(stop, "gc_even"); });
        threads_.emplace_back([this](const std::stop_token& stop) { mutate(stop, "vm"); });
    }

    void start_adding_counters() {
        threads_.emplace_back([this](const std::stop_token& stop) { add_counters(stop); });
    }

private:
    void collect(const std::stop_token& stop) const {
        for (std::size_t round = 0; !stop.stop_requested(); ++round) {
            const PauseScope pause{round % 2 == 0 ? m_.young : m_.marker, "Busy"};
            eden_.update(round, 2 * round);
        }
    }

    void mutate(const std::stop_token& stop, std::string_view group) const {
        m_.gc.cpu_group(group).join();
        for (std::size_t round = 0; !stop.stop_requested(); ++round) {
            const std::size_t letter = round % 26;
            adds_.add(1);
            pattern_.set(every_byte * static_cast<std::int64_t>(letter));
            text_.set(std::string(letter * 7, static_cast<char>('a' + letter)));
        }
    }

    void add_counters(const std::stop_token& stop) const {
        for (int made = 0; made < 100 && !stop.stop_requested(); ++made) {
            m_.region.counter("app.late" + std::to_string(made), Units::events).add(made);
            std::this_thread::sleep_for(20ms);
        }
    }

    Monitored& m_;
    HeapSpace eden_ = m_.gc.space(Space::eden);
    PerfCounter adds_ = m_.region.counter("app.adds", Units::events);
    PerfVariable pattern_ = m_.region.variable("app.pattern", Units::none);
    PerfString text_ = m_.region.string("app.text", 200);
    std::vector<std::jthread> threads_;
};

bool is_whole(const Snapshot& snapshot) {
    const std::string_view text = snapshot.text("app.text").value_or("?");
    const std::string letters(text.size(), static_cast<char>('a' + text.size() / 7));
    return snapshot.freshness() != Freshness::torn && text.size() % 7 == 0 && text == letters &&
           number(snapshot, "app.pattern") % every_byte == 0 &&
           number(snapshot, "sun.gc.generation.0.space.0.used") * 2 ==
               number(snapshot, "sun.gc.generation.0.capacity");
}

bool adds_up(const Snapshot& snapshot) {
    const auto value = [&](std::string_view name) { return snapshot.integer(name).value_or(0); };
    const std::int64_t gc_groups =
        value("sun.threads.cpu_time.gc_mutator") + value("sun.threads.cpu_time.gc_even");
    const std::int64_t finished = value("sun.gc.collector.0.time") + value("sun.gc.collector.2.time");
    const std::int64_t paused = value("sun.gc.pause.in_progress");
    const std::int64_t total = value("sun.gc.total_pause_time");
    return value("sun.threads.total_gc_cpu_time") == gc_groups &&
           value("sun.gc.cpu_time") == gc_groups + value("sun.threads.cpu_time.vm") &&
           value("sun.gc.pause.time") == finished && (paused == 1 ? total >= finished : total == finished) &&
           value("sun.gc.pause.count") + paused ==
               value("sun.gc.collector.0.invocations") + value("sun.gc.collector.2.invocations");
}

/// Also brings `earlier` up to date.
bool nothing_fell(const Snapshot& snapshot, std::vector<std::int64_t>& earlier) {
    earlier.resize(snapshot.size());
    for (std::size_t position = 0; position < snapshot.size(); ++position) {
        const Entry entry = snapshot[position];
        if (std::exchange(earlier[position], entry.integer) > entry.integer &&
            entry.variability == Variability::monotonic) {
            return false;
        }
    }
    return true;
}

void check_against_busy_writers(int least_snapshots) {
    Monitored monitored{{.period = 1ms}};
    BusyWriters writers{monitored};
    const std::size_t entries_at_first = monitored.publish().size();
    writers.start_adding_counters();
    std::vector<std::int64_t> earlier;
    int faulty = 0;
    const auto check_snapshots = [&](int count) {
        for (int taken = 0; taken < count; ++taken) {
            const Snapshot& snapshot = monitored.reader.sample();
            faulty += is_whole(snapshot) && adds_up(snapshot) && nothing_fell(snapshot, earlier) ? 0 : 1;
        }
    };
    check_snapshots(least_snapshots);
    // The checks go on until the writers too have had their share of the machine.
    CHECK(eventually([&] {
        check_snapshots(1000);
        const Snapshot& last = monitored.reader.sample();
        return last.size() > entries_at_first + 10 && number(last, "perfdata.generation") > 200 &&
               number(last, "sun.gc.pause.count") > 1000;
    }));
    CHECK(faulty == 0);
}

}  // namespace

TEST_CASE("snapshots against busy writers are whole, add up and never fall" * doctest::test_suite("heavy")) {
    check_against_busy_writers(100'000);
}

TEST_CASE("a million snapshots against busy writers are so too" * doctest::test_suite("slow")) {
    check_against_busy_writers(1'000'000);
}

TEST_CASE_FIXTURE(Monitored, "the pause total never falls for a thread that polls while others pause") {
    std::vector<std::jthread> threads;
    for (const Collector& collector : {young, young, marker}) {
        threads.emplace_back([collector](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
                const PauseScope pause{collector, "Overlapping"};
            }
        });
    }
    std::chrono::nanoseconds earlier{};
    int falls = 0;
    for (int polls = 0; polls < 300'000 || young.statistics().invocations < 1000; ++polls) {
        const auto total = gc.total_pause_duration();
        falls += std::exchange(earlier, total) > total ? 1 : 0;
    }
    threads.clear();
    CHECK(falls == 0);
    CHECK_FALSE(gc.pauses().in_progress);
    CHECK(gc.total_pause_duration() <= std::chrono::steady_clock::now() - region.started());
}
