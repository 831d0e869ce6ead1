#include <map>

#include "jstat_like/runtimes/dotnet/entry_assembly.hpp"
#include "jstat_like/runtimes/dotnet/gc_totals.hpp"
#include "jstat_like/runtimes/dotnet/pause_log.hpp"
#include "jstat_like/runtimes/dotnet/runtime_module.hpp"
#include "tests/support/property.hpp"

namespace {

using namespace std::chrono_literals;
using pdstat::dotnet::GcState;
using pdstat::dotnet::Microseconds;

/// Changes its variables in the order in which .NET's collector does, and keeps each state on the way.
class ModelCollector {
public:
    struct Moment {
        GcState state;
        Microseconds now, truly_paused;
    };

    ModelCollector() { pass(1000us); }

    void collect(std::uint8_t generation) {
        suspend();
        collect_suspended(generation, state_.counts[0] + 1);
        resume();
    }

    /// With `young` blocking collections, the first of them within its first pause.
    void collect_in_background(int young) {
        suspend();
        state_.background_turn = !state_.background_turn;
        auto& record = state_.records.at(state_.background_turn ? 3 : 2);
        record.number = static_cast<std::uint64_t>(state_.counts[0] + 1);
        record.heap_size = 0;
        ++state_.background_count;
        pass(10us);
        Microseconds start = clocks_.suspension_start;
        if (young-- > 0) {
            collect_suspended(1, state_.counts[0] + 2);
            start = now_;
        }
        state_.background_is_running = true;
        count(2);
        pass(next_length());
        add_pause(record.pauses[0], now_ - start, 2);
        resume();
        for (; young > 0; --young) {
            suspend();
            collect_suspended(0, state_.counts[0] + 1);
            // The end of its pause takes the place of the first pause in the record.
            record.pauses[0] = static_cast<std::uint64_t>(young);
            state_.pause_total += Microseconds{young};
            pass(Microseconds{young});
            resume();
        }
        suspend();
        pass(next_length());
        add_pause(record.pauses[1], now_ - clocks_.suspension_start, 2);
        resume();
        clocks_.collection_end = now_;
        record.heap_size = 1000;
        state_.background_ended_last = true;
        state_.background_is_running = false;
        pass(1000us);
    }

    std::vector<Moment> moments;
    /// The generation of each pause, by its length without the last two digits. No two are equally long.
    std::map<Microseconds, std::string> pauses;

private:
    [[nodiscard]] Microseconds next_length() const { return 100us + 100us * std::ssize(pauses); }

    void pass(Microseconds time) {
        now_ += time;
        truly_paused_ += state_.is_suspended ? time : 0us;
        state_.clocks = clocks_;
        moments.push_back({state_, now_, truly_paused_});
    }
    void suspend() {
        clocks_.suspension_start = now_;
        state_.is_suspended = state_.is_collecting = true;
        pass(10us);
    }
    void count(std::size_t generation) {
        for (std::size_t covered = 0; covered <= generation; ++covered) {
            ++state_.counts.at(covered);
        }
    }
    void collect_suspended(std::uint8_t generation, std::int64_t number) {
        count(generation);
        pass(next_length());
        clocks_.collection_end = now_;
        auto& record =
            state_.records.at(generation == 2 ? pdstat::dotnet::full_blocking : pdstat::dotnet::ephemeral);
        record = {};
        record.number = static_cast<std::uint64_t>(number);
        pass(0us);
        record.generation = generation;
        record.heap_size = 1000;
        state_.background_ended_last = false;
        add_pause(record.pauses[0], now_ - clocks_.suspension_start, generation);
    }
    void add_pause(std::uint64_t& word, Microseconds length, std::size_t generation) {
        word = static_cast<std::uint64_t>(length.count());
        state_.pause_total += length;
        pauses[length - length % 100us] = pdstat::dotnet::pool_names.at(generation);
        pass(0us);
    }
    void resume() {
        state_.is_suspended = state_.is_collecting = false;
        pass(1000us);
    }

    GcState state_;
    GcState::Clocks clocks_;
    Microseconds now_{}, truly_paused_{};
};

ModelCollector random_history() {
    ModelCollector collector;
    for (const int kind : *rc::gen::container<std::vector<int>>(rc::gen::element(0, 0, 0, 1, 2, 3, 4, 6))) {
        kind > 2 ? collector.collect_in_background(kind - 3)
                 : collector.collect(static_cast<std::uint8_t>(kind));
    }
    return collector;
}

/// The first moment, the last, and some between them.
std::vector<ModelCollector::Moment> seen_moments(const ModelCollector& collector,
                                                 std::size_t longest_stride) {
    std::vector<ModelCollector::Moment> seen;
    for (std::size_t at = 0; at < collector.moments.size();
         at += *rc::gen::resize(100, rc::gen::inRange<std::size_t>(1, longest_stride + 1))) {
        seen.push_back(collector.moments[at]);
    }
    seen.push_back(collector.moments.back());
    return seen;
}

Microseconds rounded(pdstat::Seconds time) { return std::chrono::round<Microseconds>(time); }

Microseconds paused_at(pdstat::dotnet::GcTotals& totals, const ModelCollector::Moment& moment) {
    return rounded(pdstat::value_of(totals.stops(moment.state, moment.now).paused).value_or(-1s));
}

pdstat::Description named(std::string_view program, const std::vector<std::string>& command_line) {
    pdstat::Description description;
    pdstat::Launch launch;
    pdstat::dotnet::name_by_entry_assembly(program, command_line, description, launch);
    return description;
}

}  // namespace

TEST_CASE("the pause total of .NET never falls or overshoots, and no size is half written") {
    testing::check_property([] {
        pdstat::dotnet::GcTotals totals;
        Microseconds before{};
        for (const auto& moment : seen_moments(random_history(), 3)) {
            const Microseconds paused = paused_at(totals, moment);
            RC_ASSERT(std::max(before, moment.state.pause_total) <= paused);
            RC_ASSERT(paused <= moment.truly_paused);
            RC_ASSERT(pdstat::value_of(totals.memory(moment.state).heap.used_after_gc).value_or(1000) ==
                      1000);
            before = paused;
        }
    });
}

TEST_CASE("sizes do not go back to an older record while a background collection is ending") {
    using namespace pdstat::dotnet;
    GcState state{.counts = {5, 4, 4},
                  .background_count = 2,
                  .background_is_running = true,
                  .background_ended_last = true};
    const auto record = [&](RecordKind kind, std::uint64_t number, std::uint64_t heap_size) {
        state.records.at(kind).number = number;
        state.records.at(kind).heap_size = heap_size;
    };
    const auto heap_after = [&] { return pdstat::value_of(GcTotals{}.memory(state).heap.used_after_gc); };
    record(first_background, 5, 500);
    record(full_blocking, 3, 300);
    record(second_background, 3, 0);  // it was begun in the background, and done as a blocking one
    CHECK(heap_after() == 300);

    record(second_background, 4, 400);
    CHECK(heap_after() == 400);

    state.counts[0] = 6;
    record(ephemeral, 6, 600);
    CHECK(heap_after() == 600);

    state.background_is_running = false;
    CHECK(heap_after() == 500);
}

TEST_CASE("the pause total of .NET holds a blocking pause in progress, or else is a lower bound") {
    ModelCollector collector;
    collector.collect(2);
    const auto& within = collector.moments.at(2);
    REQUIRE(within.state.pause_total == 0us);
    pdstat::dotnet::GcTotals totals;
    CHECK(totals.stops(within.state, std::nullopt).paused ==
          pdstat::Figure<pdstat::Seconds>{0s, pdstat::Bound::lower});
    CHECK(paused_at(totals, within) == 110us);
}

TEST_CASE("the pauses of .NET add up to its total however seldom it is looked at") {
    testing::check_property([] {
        const ModelCollector collector = random_history();
        const std::size_t stride = *rc::gen::element<std::size_t>(1, 8, 40);
        pdstat::dotnet::PauseLog log;
        for (const auto& moment : seen_moments(collector, stride)) {
            log.observe(moment.state, {}, moment.now);
        }
        Microseconds sum{};
        std::int64_t count = 0;
        for (const pdstat::Pause& pause : log.take()) {
            sum += rounded(pause.length.value);
            count += pause.count;
            if (stride == 1 || (pause.count == 1 && !pause.collector.empty())) {
                const Microseconds length = rounded(pause.length.value);
                RC_ASSERT(pause.collector == collector.pauses.at(length - length % 100us));
            }
        }
        RC_ASSERT(sum == collector.moments.back().state.pause_total);
        RC_ASSERT(count == std::ssize(collector.pauses));
    });
}

TEST_CASE("delays are hidden only in an interval in which a background collection ran") {
    ModelCollector collector;
    pdstat::dotnet::GcTotals totals;
    const auto hides = [&] { return totals.stops(collector.moments.back().state, {}).has_hidden_delays; };
    collector.collect(2);
    CHECK_FALSE(hides());
    collector.collect_in_background(0);
    CHECK(hides());
    CHECK_FALSE(hides());
}

TEST_CASE("a .NET process is named by its entry assembly") {
    const std::string host = "/usr/share/dotnet/dotnet";
    CHECK(named(host, {"dotnet", "/app/Shop.Api.dll", "--plugin", "Other.dll"}).name == "Shop.Api.dll");
    CHECK(named(host, {"dotnet", "/app/Shop.Api.dll"}).service_name == "Shop.Api");
    CHECK(
        named(host, {"dotnet", "exec", "--depsfile", "a.dll", "--roll-forward", "Major", "Shop.DLL"}).name ==
        "Shop.DLL");
    CHECK(named(host, {"dotnet", "test", "Tests.dll"}).name == "dotnet");
    CHECK(named(host, {"dotnet", "--fx-version"}).name == "dotnet");
    CHECK(named("/app/Shop", {"./shop-link", "Plugin.dll"}).name == "Shop");
    CHECK(named(host, {}).name == "dotnet");
}

TEST_CASE("a file version of .NET gives its patch") {
    using pdstat::dotnet::parse_file_version;
    using pdstat::dotnet::Version;
    CHECK(parse_file_version("8.0.1525.16413 @Commit") == Version{8, 0, 15});
    CHECK(parse_file_version("10.0.25.52411") == Version{10, 0, 0});
    CHECK_FALSE(parse_file_version("N/A").has_value());
}
