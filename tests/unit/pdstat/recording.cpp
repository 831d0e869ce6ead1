#include <doctest/doctest.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "jstat_like/analysis/rates.hpp"
#include "jstat_like/common/output.hpp"
#include "jstat_like/common/times.hpp"
#include "jstat_like/sample/recorded_members.hpp"
#include "jstat_like/sample/rounding.hpp"
#include "jstat_like/sources/recording/continuity.hpp"
#include "jstat_like/sources/recording/packer.hpp"
#include "tests/support/property.hpp"

namespace pdstat::recording::test {
namespace {

using namespace std::chrono_literals;

/// Gives every recorded member a random value.
class Filler {
public:
    explicit Filler(std::uint64_t seed) : state_{seed} {}

    template <typename Value>
    void fill(Value& value) {
        if constexpr (std::is_enum_v<Value>) {
            value = recorded::words<Value>.at(next() % recorded::words<Value>.size()).first;
        } else if constexpr (std::is_same_v<Value, bool>) {
            value = next() % 2 == 0;
        } else if constexpr (std::is_integral_v<Value>) {
            value = static_cast<Value>(next());
        } else {
            std::apply([&](auto... entry) { (this->fill_entry(value, entry), ...); },
                       recorded::members<Value>);
        }
    }
    void fill(double& value) { value = static_cast<double>(next() % 1'000'000) / 64; }
    void fill(std::chrono::nanoseconds& time) { time = std::chrono::nanoseconds{next() >> 16U}; }
    void fill(Seconds& time) { time = std::chrono::nanoseconds{next() >> 16U}; }
    void fill(WallTime& time) { time = WallTime{std::chrono::nanoseconds{next() >> 3U}}; }
    void fill(std::string& text) {
        constexpr std::array pieces{"a", "\"", "\\", "\n", "\x1b", "é", "😀", R"(},"time":)", "/"};
        for (auto left = next() % 5; left > 0; --left) {
            text += pieces.at(next() % pieces.size());
        }
    }
    template <typename Value>
    void fill(Figure<Value>& figure) {
        fill(figure.value);
        figure.bound = static_cast<Bound>(next() % 4);
    }
    template <typename Value>
    void fill(std::optional<Value>& value) {
        if (next() % 4 != 0) {
            value = Value{};
            fill(*value);
        }
    }
    template <typename Item>
    void fill(std::vector<Item>& items) {
        for (auto left = next() % 3; left > 0; --left) {
            fill(items.emplace_back());
        }
    }

private:
    std::uint64_t next() {
        state_ = state_ * 6364136223846793005U + 1442695040888963407U;
        return state_ ^ (state_ >> 33U);
    }
    template <typename Owner, typename Value>
    void fill_entry(Owner& owner, recorded::Member<Owner, Value> member) {
        fill(owner.*member.pointer);
    }
    template <typename Owner, typename Value>
    void fill_entry(Owner& /*owner*/, recorded::LeftOut<Owner, Value> /*member*/) {}

    std::uint64_t state_;
};

/// Compares every recorded member.
struct Same {
    template <typename Value>
    static bool values(const Value& one, const Value& other) {
        if constexpr (!recorded::Listed<Value>) {
            return one == other;
        } else {
            return std::apply([&](auto... entry) { return (entries(one, other, entry) && ...); },
                              recorded::members<Value>);
        }
    }
    template <typename Value>
    static bool values(const std::optional<Value>& one, const std::optional<Value>& other) {
        return one && other ? values(*one, *other) : !one && !other;
    }
    template <typename Item>
    static bool values(const std::vector<Item>& one, const std::vector<Item>& other) {
        return std::ranges::equal(one, other,
                                  [](const Item& left, const Item& right) { return values(left, right); });
    }
    template <typename Owner, typename Value>
    static bool entries(const Owner& one, const Owner& other, recorded::Member<Owner, Value> member) {
        return values(one.*member.pointer, other.*member.pointer);
    }
    template <typename Owner, typename Value>
    static bool entries(const Owner& /*one*/, const Owner& /*other*/,
                        recorded::LeftOut<Owner, Value> /*member*/) {
        return true;
    }
    static bool frames(const Frame& one, const Frame& other) {
        return one.time == other.time && values(one.samples, other.samples) &&
               values(one.skipped, other.skipped) && values(one.ended, other.ended);
    }
};

/// Twelve random frames, in three chunks of two batches each.
struct MadeUp {
    explicit MadeUp(std::uint64_t seed) {
        Filler filler{seed};
        Packer packer{{.interval = 1s}};
        for (int at = 1; at <= 12; ++at) {
            Frame& frame = frames.emplace_back(Frame{.time = WallTime{at * 1s}});
            filler.fill(frame.samples);
            filler.fill(frame.skipped);
            filler.fill(frame.ended);
            packer.add(frame, at * 1s);
            if (at % 2 == 0) {
                bytes += at % 4 == 0 ? packer.take_last_batch() : packer.take_batch();
                batch_ends.push_back(bytes.size());
            }
        }
    }

    [[nodiscard]] std::size_t frames_before(std::size_t offset) const {
        return 2 *
               static_cast<std::size_t>(std::ranges::upper_bound(batch_ends, offset) - batch_ends.begin());
    }
    [[nodiscard]] bool has(const Frame& frame) const {
        return std::ranges::any_of(frames, [&](const Frame& own) { return Same::frames(own, frame); });
    }

    std::vector<Frame> frames;
    std::string bytes;
    std::vector<std::size_t> batch_ends;
};

struct ReadBack {
    explicit ReadBack(std::string_view bytes) {
        perfdata::os::Descriptor file{::memfd_create("recording", MFD_CLOEXEC)};
        REQUIRE(write_all(file.get(), bytes));
        ::lseek(file.get(), 0, SEEK_SET);
        MomentReader reader{{std::move(file), "the file"},
                            [this](std::string_view text) { remarks += text; }};
        SampleFilter all;
        while (auto moment = reader.next()) {
            if (reader.add_samples(*moment, all)) {
                frames.push_back(std::move(moment->frame));
            }
        }
    }

    std::vector<Frame> frames;
    std::string remarks;
};

std::string zstd_frame(std::string_view text) {
    std::string bytes(::ZSTD_compressBound(text.size()), '\0');
    bytes.resize(::ZSTD_compress(bytes.data(), bytes.size(), text.data(), text.size(), 1));
    return bytes;
}

std::string with_header(std::string_view lines) {
    return zstd_frame(std::string{R"({"type":"header","version":1})"} + "\n" + std::string{lines});
}

TEST_CASE("every member of a frame comes back from a recording") {
    testing::check_property([](std::uint64_t seed) {
        const MadeUp made{seed};
        const ReadBack read{made.bytes};
        RC_ASSERT(std::ranges::equal(made.frames, read.frames, Same::frames));
        RC_ASSERT(read.remarks.empty());
    });
}

TEST_CASE("a live sample, once rounded, is the very one that its recording gives back") {
    // A difference of two times is seldom a whole number of nanoseconds.
    const Seconds length = Seconds{4.0015995} - Seconds{4};
    Sample live{.uptime = length, .pauses = std::vector<Pause>{{.length = {length}}}};
    live.scheduling.waited = Tally<Seconds>{.value = length};
    std::string line;
    append_line(line, live);
    const Sample replayed = LineDecoder{}.sample(line);
    REQUIRE_FALSE(Same::values(live, replayed));
    round_times(live);
    CHECK(Same::values(live, replayed));
}

TEST_CASE("a recording that is cut anywhere gives every whole batch") {
    testing::check_property([](std::uint64_t seed, std::uint64_t where) {
        const MadeUp made{seed};
        const std::size_t cut = 1 + (where ^ seed) % (made.bytes.size() - 1);
        const ReadBack read{made.bytes.substr(0, cut)};
        RC_ASSERT(read.frames.size() >= made.frames_before(cut));
        RC_ASSERT(std::equal(read.frames.begin(), read.frames.end(), made.frames.begin(), Same::frames));
        const bool is_between_chunks = cut == made.batch_ends[1] || cut == made.batch_ends[3];
        RC_ASSERT(read.remarks.starts_with("the file: cut short") != is_between_chunks);
    });
}

TEST_CASE("damage costs only the rest of its chunk, and changes no figure") {
    testing::check_property([](std::uint64_t seed, std::uint64_t where, std::uint8_t flips) {
        MadeUp made{seed};
        const std::size_t at = (where ^ seed) % made.bytes.size();
        made.bytes[at] = static_cast<char>(made.bytes[at] ^ (flips | 1));
        const ReadBack read{made.bytes};
        RC_ASSERT(std::ranges::all_of(read.frames, [&](const Frame& frame) { return made.has(frame); }));
        RC_ASSERT(read.frames.size() >= 8 + made.frames_before(at) % 4);
        RC_ASSERT(read.frames.size() == 12U || read.remarks.starts_with("the file: "));
    });
}

TEST_CASE("a killed recorder's file can be joined to the next") {
    const MadeUp made{1};
    CHECK(ReadBack{made.bytes.substr(0, made.batch_ends[0]) + made.bytes}.frames.size() == 14);
}

TEST_CASE("what only a live process has is not recorded") {
    std::string line;
    append_line(line, Sample{.key = {.host = "secret"},
                             .application = {.histograms = {{.name = "secret"}}},
                             .launch = std::make_shared<Launch>(Launch{.arguments = "secret"})});
    CHECK(line.find("secret") == std::string::npos);
}

TEST_CASE("lines and members that a later release may add are passed over") {
    const ReadBack read{with_header(R"({"type":"news"}
{"type":"moment","time":5,"samples":1,"news":[{}]}
{"type":"sample","key":{"news":1,"pid":7},"description":{"platform":"news"},"uptime":null}
)")};
    REQUIRE(read.frames.size() == 1);
    CHECK(read.frames[0].samples.at(0).key.pid == 7);
    CHECK(read.remarks.empty());
}

TEST_CASE("a line that makes no sense costs only its moment") {
    for (const std::string& bad :
         {std::string{R"({"type":"sample","key":{"pid":"7"}})"},
          std::string{R"({"type":"sample","time":-1})"},
          std::string{R"({"type":"sample","scheduling":{"limit":0.00000000000000001e-2147483639}})"},
          std::string{R"({"type":"sample","key":{"pid":4294967296}})"}, std::string{R"({"type":"sample",)"},
          R"({"type":"sample","x":)" + std::string(200'000, '[')}) {
        const ReadBack read{with_header(R"({"type":"moment","samples":1})"
                                        "\n" +
                                        bad +
                                        "\n"
                                        R"({"type":"moment"})"
                                        "\n")};
        CHECK(read.frames.size() == 1);
        CHECK(read.remarks.ends_with("that moment is left out"));
    }
}

TEST_CASE("a recording past a limit, or of a later version, is refused") {
    const auto refusal = [](const std::string& bytes) -> std::string {
        try {
            return ReadBack{bytes}.remarks;
        } catch (const perfdata::Error& error) {
            return error.what();
        }
    };
    CHECK(refusal(zstd_frame(R"({"type":"header","version":2})")).starts_with("its format has version 2"));
    CHECK(refusal(zstd_frame("text")).ends_with("is no recording"));
    CHECK(refusal(with_header(std::string(std::size_t{8} << 20, '\n'))) == "it expands more than 1000 times");
    CHECK(refusal(with_header(R"({"type":"moment","samples":8193})")) ==
          "a moment has more than 8192 samples");
    std::string many = R"({"type":"moment","ended":[{})";
    for (std::size_t item = 0; item < most_items_in_moment; ++item) {
        many += ",{}";
    }
    CHECK(refusal(with_header(many + "]}")) == "a moment's lists hold more than 262144 items");
}

TEST_CASE("a sample that no reader would take is recorded as skipped") {
    Packer packer{{}};
    packer.add({.samples = {{.key = {.pid = 1},
                             .pauses = std::vector<Pause>(4096, {.cause = std::string(1100, 'x')})},
                            {.key = {.pid = 2}}}},
               0s);
    const Frame frame = ReadBack{packer.take_last_batch()}.frames.at(0);
    CHECK(frame.skipped.at(0).pid == 1);
    CHECK(frame.samples.at(0).key.pid == 2);
}

Moment moment_at(std::chrono::seconds since_boot) {
    Moment moment{
        .header = {.interval = 1s}, .since_boot = since_boot, .frame = {.time = WallTime{24h + since_boot}}};
    moment.frame.samples.push_back({.key = {.pid = 7}, .uptime = since_boot, .cpu = {.process = since_boot}});
    return moment;
}

TEST_CASE("no rate reaches across a gap, even for a process that was skipped just after it") {
    Continuity continuity;
    RateMeter meter;
    const auto cores = [&](Moment moment) {
        std::ignore = continuity.next(moment);
        return meter.next(moment.frame.samples.at(0)).cores;
    };
    CHECK(cores(moment_at(10s)) == 1);
    CHECK(cores(moment_at(11s)) == 1);
    Moment skipping = moment_at(60s);
    skipping.frame.samples.clear();
    skipping.frame.skipped.push_back({.pid = 7});
    CHECK(continuity.next(skipping).value_or("").starts_with("gap from"));
    CHECK(skipping.frame.ended.empty());
    CHECK_FALSE(cores(moment_at(61s)));
    CHECK(cores(moment_at(62s)) == 1);
}

/// Sets the zone for its lifetime to one that is an hour east, and two in summer.
// NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs
struct CentralEurope {
    CentralEurope() {
        ::setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
        ::tzset();
    }
    CentralEurope(const CentralEurope&) = delete;
    CentralEurope& operator=(const CentralEurope&) = delete;
    ~CentralEurope() {
        ::unsetenv("TZ");
        ::tzset();
    }
};
// NOLINTEND(concurrency-mt-unsafe)

// At 10:00 local time, on the day after the clocks went forward.
constexpr WallTime typed_at = std::chrono::sys_days{std::chrono::year{2027} / 3 / 29} + 8h;

TEST_CASE("a time is read as people type it") {
    const CentralEurope zone;
    for (const auto& [typed, meant] : std::to_array<std::pair<const char*, std::string>>(
             {{"03:00", "2027-03-29 03:00:00"},
              {" 3:00:07 ", "2027-03-29 03:00:07"},
              {"23:15", "2027-03-28 23:15:00"},
              {"3pm", "2027-03-28 15:00:00"},
              {"12:30 AM", "2027-03-29 00:30:00"},
              {"03:00Z", "2027-03-29 05:00:00"},
              {"yesterday 03:00", "2027-03-28 03:00:00"},
              {"Yesterday at 1am", "2027-03-28 01:00:00"},
              {"03:00 yesterday", "2027-03-28 03:00:00"},
              {"yesterday", "2027-03-28 00:00:00"},
              {"today", "2027-03-29 00:00:00"},
              {"now", "2027-03-29 10:00:00"},
              {"-10m", "2027-03-29 09:50:00"},
              {"-1H30M", "2027-03-29 08:30:00"},
              {"2 hours ago", "2027-03-29 08:00:00"},
              {"-5min", "2027-03-29 09:55:00"},
              {"2027-01-04", "2027-01-04 00:00:00"},
              {"2027-01-04 03:00", "2027-01-04 03:00:00"},
              {"2027-01-04T03:00:00.250Z", "2027-01-04 04:00:00"},
              {"2027-01-04T03:00-05:30", "2027-01-04 09:30:00"},
              {"2027-01-04 03:00:00 UTC", "2027-01-04 04:00:00"},
              {"2027-01-04T03:00:00,5+0100", "2027-01-04 03:00:00"},
              {"@1799031600", "2027-01-04 04:00:00"},
              {"1799031600.25", "2027-01-04 04:00:00"}})) {
        CHECK_MESSAGE(date_and_time_text(parse_time_span(typed, "", typed_at).since) == meant,
                      std::string{typed});
    }
    for (const char* bad : {"3", "10m", "25:00", "03:60", "13pm", "2027-02-30", "01/04/2027", "-10", "-",
                            "soon", "03:00 CEST", "-2 months", "1799031600000", " "}) {
        CHECK_THROWS_AS(std::ignore = parse_time_span(bad, "", typed_at), perfdata::Error);
    }
}

TEST_CASE("a span ends at the first such time of day after its start") {
    const CentralEurope zone;
    const auto end = [](const char* since, const char* until) {
        return date_and_time_text(parse_time_span(since, until, typed_at).until);
    };
    CHECK(end("2027-01-04 23:00", "01:00") == "2027-01-05 01:00:00");
    CHECK(end("09:30", "10:30") == "2027-03-29 10:30:00");
    CHECK(end("", "10:30") == "2027-03-28 10:30:00");
    CHECK_THROWS_AS(end("-1m", "-2m"), perfdata::Error);
}

}  // namespace
}  // namespace pdstat::recording::test
